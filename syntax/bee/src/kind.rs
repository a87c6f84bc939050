//! The kinds of token and node, and how each token is spelled.

burin_syntax_core::kinds! {
    for Bee;
    Whitespace,
    Comment,
    /// Characters that start no token.
    Stray,
    Name,
    SystemName,
    Superscript,
    Integer,
    Real,
    Boolean,
    Character,
    Text,
    /// A literal with a mistake in it.
    BadLiteral,

    AbortKw, AliasKw, ApplyKw, AsKw, BeginKw, CaseKw, CycleKw, DoKw, DoneKw, ElseKw, EnsureKw, ExitKw, ExpectKw,
    FailKw, FinalKw, ForKw, HideKw, IfKw, LetKw, MatchKw, MissKw, NewKw, NextKw, OldKw, OtherKw, OverKw, PanicKw,
    PassKw, PrintKw, RaiseKw, ReadKw, RedoKw, RepeatKw, RequireKw, ResumeKw, RetryKw, ReturnKw, RuleKw, ScrapKw,
    SelfKw, SetKw, StartKw, StopKw, SuperKw, ThenKw, TraitKw, TrialKw, TryKw, TypeKw, UseKw, WaitKw, WhenKw,
    WhileKw, WithKw, WriteKw, YieldKw,

    Is, Equal, NotEqual, Identical, NotIdentical, Near, NotNear, Less, Greater, LessEqual, GreaterEqual, Divides,
    Subset, Superset, In, NotIn, Or, And, CastArrow, Question, Ampersand, Bar, Xor, Union, Intersection, Difference,
    ShiftLeft, ShiftRight, Plus, Minus, PlusMinus, Times, Slash, Percent, Backslash, Caret, Radical, Not, Tilde,
    ForAll, Exists, LambdaSign, Assign, CopyAssign, PlusAssign, MinusAssign, TimesAssign, SlashAssign,
    PercentAssign, CaretAssign, RadicalAssign, Grow, Append, Prepend, Through, Until, After, Between, LeftParen,
    RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace, Comma, Semicolon, Colon, Dot, Bang, At, FatArrow,
    Subtype,
    /// What the parser sees after the last token.
    End,

    Root, Use, Path, Alias, Hide, Rule, Trait, Signature, TypeVariable, Params, Results, Param, Contract, Constant,
    New, Binding, TypeDeclaration, Let, Targets, Values, Apply, Print, Read, Begin, Pull, Command, Jump, Bare,
    Guard, If, Branch, Start, With, Match, Trial, Loop, Source, Head, Clause, Block, NamedType, FixedType,
    ArrayType, ListType, SetType, RecordType, FieldType, LambdaType, Bound, Literal, Ratio, NameRef, Old, Range,
    Group, List, Array, Set, Entries, Entry, Builder, Lambda, Quantifier, Prefix, Binary, Chain, Cast, Template,
    Call, Arguments, Argument, Member, Index, Slice, Power, Move, Missing, Error,
}

/// Each token whose text is fixed, with its spellings: the glyph first, and then the ASCII one if it has both.
#[rustfmt::skip]
pub const SPELLINGS: &[(SyntaxKind, &[&str])] = {
    use SyntaxKind::*;
    &[
        (AbortKw, &["abort"]), (AliasKw, &["alias"]), (ApplyKw, &["apply"]), (AsKw, &["as"]), (BeginKw, &["begin"]),
        (CaseKw, &["case"]), (CycleKw, &["cycle"]), (DoKw, &["do"]), (DoneKw, &["done"]), (ElseKw, &["else"]),
        (EnsureKw, &["ensure"]), (ExitKw, &["exit"]), (ExpectKw, &["expect"]), (FailKw, &["fail"]),
        (FinalKw, &["final"]), (ForKw, &["for"]), (HideKw, &["hide"]), (IfKw, &["if"]), (LetKw, &["let"]),
        (MatchKw, &["match"]), (MissKw, &["miss"]), (NewKw, &["new"]), (NextKw, &["next"]), (OldKw, &["old"]),
        (OtherKw, &["other"]), (OverKw, &["over"]), (PanicKw, &["panic"]), (PassKw, &["pass"]), (PrintKw, &["print"]),
        (RaiseKw, &["raise"]), (ReadKw, &["read"]), (RedoKw, &["redo"]), (RepeatKw, &["repeat"]),
        (RequireKw, &["require"]), (ResumeKw, &["resume"]), (RetryKw, &["retry"]), (ReturnKw, &["return"]),
        (RuleKw, &["rule"]), (ScrapKw, &["scrap"]), (SelfKw, &["self"]), (SetKw, &["set"]), (StartKw, &["start"]),
        (StopKw, &["stop"]), (SuperKw, &["super"]), (ThenKw, &["then"]), (TraitKw, &["trait"]), (TrialKw, &["trial"]),
        (TryKw, &["try"]), (TypeKw, &["type"]), (UseKw, &["use"]), (WaitKw, &["wait"]), (WhenKw, &["when"]),
        (WhileKw, &["while"]), (WithKw, &["with"]), (WriteKw, &["write"]), (YieldKw, &["yield"]), (Is, &["is"]),
        (Equal, &["=", "=="]), (NotEqual, &["≠", "!="]), (Identical, &["≡", "==="]),
        (NotIdentical, &["≢", "!==", "≠≡", "!≡"]), (Near, &["≈", "approx"]), (NotNear, &["!≈", "!approx"]),
        (Less, &["<"]), (Greater, &[">"]), (LessEqual, &["≤", "<="]), (GreaterEqual, &["≥", ">="]),
        (Divides, &["÷", "divides"]), (Subset, &["⊂", "subset"]), (Superset, &["⊃", "superset"]), (In, &["∈", "in"]),
        (NotIn, &["∉", "!in", "!∈"]), (Or, &["∨", "or"]), (And, &["∧", "and"]), (CastArrow, &[":>"]),
        (Question, &["?"]), (Ampersand, &["&"]), (Bar, &["|"]), (Xor, &["⊕", "xor"]), (Union, &["∪", "union"]),
        (Intersection, &["∩", "inter"]), (Difference, &["Δ", "sdiff"]), (ShiftLeft, &["«", "<<"]),
        (ShiftRight, &["»", ">>"]), (Plus, &["+"]), (Minus, &["-"]), (PlusMinus, &["±", "plusminus"]),
        (Times, &["×", "*"]), (Slash, &["/"]), (Percent, &["%"]), (Backslash, &["\\"]), (Caret, &["^"]),
        (Radical, &["√", "root"]), (Not, &["¬", "not"]), (Tilde, &["~"]), (ForAll, &["∀", "forall"]),
        (Exists, &["∃", "exists"]), (LambdaSign, &["λ", "lambda"]), (Assign, &[":="]), (CopyAssign, &["::"]),
        (PlusAssign, &["+="]), (MinusAssign, &["-="]), (TimesAssign, &["*="]), (SlashAssign, &["/="]),
        (PercentAssign, &["%="]), (CaretAssign, &["^="]), (RadicalAssign, &["√=", "root="]), (Grow, &["++"]),
        (Append, &["<+"]), (Prepend, &["+>"]), (Through, &[".."]), (Until, &[".!"]), (After, &["!."]),
        (Between, &["!!"]), (LeftParen, &["("]), (RightParen, &[")"]), (LeftBracket, &["["]), (RightBracket, &["]"]),
        (LeftBrace, &["{"]), (RightBrace, &["}"]), (Comma, &[","]), (Semicolon, &[";"]), (Colon, &[":"]),
        (Dot, &["."]), (Bang, &["!"]), (At, &["@"]), (FatArrow, &["=>"]), (Subtype, &["<:"]),
    ]
};

impl SyntaxKind {
    /// Empty unless the token's text is fixed.
    pub fn spellings(self) -> &'static [&'static str] {
        SPELLINGS.iter().find(|it| it.0 == self).map_or(&[], |it| it.1)
    }

    pub fn is_trivia(self) -> bool {
        matches!(self, Self::Whitespace | Self::Comment)
    }

    pub fn is_literal(self) -> bool {
        (Self::Integer..=Self::BadLiteral).contains(&self)
    }

    /// Whether it is a word that is no operator.
    pub fn is_keyword(self) -> bool {
        (Self::AbortKw..=Self::YieldKw).contains(&self)
    }

    pub fn is_operator(self) -> bool {
        (Self::Is..=Self::Between).contains(&self)
    }

    pub fn is_comparison(self) -> bool {
        (Self::Is..=Self::NotIn).contains(&self)
    }

    /// Whether it can follow the targets of a `let`.
    pub fn is_modifier(self) -> bool {
        (Self::Assign..=Self::Prepend).contains(&self) || matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// Whether it stands between a range's bounds.
    pub fn is_dots(self) -> bool {
        (Self::Through..=Self::Between).contains(&self)
    }

    pub fn is_opener(self) -> bool {
        matches!(self, Self::LeftParen | Self::LeftBracket | Self::LeftBrace)
    }

    pub fn is_closer(self) -> bool {
        matches!(self, Self::RightParen | Self::RightBracket | Self::RightBrace)
    }

    /// How tightly it binds between two operands, from 1 for the loosest.
    pub(crate) fn level(self) -> Option<u8> {
        Some(match self {
            Self::Or => 1,
            Self::And => 2,
            _ if self.is_comparison() => 3,
            Self::CastArrow | Self::Question => 4,
            Self::Ampersand | Self::Bar | Self::Xor | Self::Union | Self::Intersection | Self::Difference => 5,
            Self::ShiftLeft | Self::ShiftRight => 6,
            Self::Plus | Self::Minus | Self::PlusMinus => 7,
            Self::Times | Self::Slash | Self::Percent | Self::Backslash => 8,
            Self::Caret | Self::Radical => 9,
            _ => return None,
        })
    }
}
