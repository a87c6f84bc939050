//! Typed views of the tree. An accessor gives an `Option` wherever unfinished code can lack the part.
//!
//! ```text
//! Rule      = Signature (; | : Contract* Block return ;)     Trait  = trait Name : Rule* done ;
//! Signature = rule Name TypeVariable* Params? Results?       Param  = *? Name Expr? @? Type? Bound?
//! New       = new Binding+ Type? Values? Type? ;             Let    = let Targets modifier Values Guard? ;
//! Command   = keyword Expr* Guard? ;                         Jump   = keyword Name? Guard? ;
//! If        = Branch+ Clause?                                Match  = match Name? Expr Head Branch* Clause?
//! Trial     = trial Head (Clause | Branch)*                  Loop   = Head? (Source | Expr)? Clause+ Guard?
//! Branch    = keyword? Expr+ do Block                        Clause = keyword Block
//! Head      = Name? : Statement*                             Source = Name+ ∈ Expr (∧ Expr)?
//! Chain     = Expr (comparison Expr)+                        Builder = (Expr | Entry) Source
//! ```

pub use rowan::ast::{AstChildren, AstNode};

use burin_syntax_core::{children, nodes};

use crate::{Bee, SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken};

nodes!(for Bee; Root Path Signature TypeVariable Params Results Param Contract Binding Targets Values Guard);
nodes!(for Bee; Branch Source Head Clause Block FieldType Bound Entry Arguments Argument);
nodes!(for Bee; enum Statement:
    Use Alias Hide Rule Trait Constant New TypeDeclaration
    Let Apply Print Read Begin Pull Command Jump Bare If Start With Match Trial Loop
);
nodes!(for Bee; enum Type: NamedType FixedType ArrayType ListType SetType RecordType LambdaType);
nodes!(for Bee; enum Expr:
    Literal Ratio NameRef Old Range Group List Array Set Entries Builder Lambda Quantifier
    Prefix Binary Chain Cast Template Call Member Index Slice Power Move Missing
);

children! {
    Root.items -> [Statement];
    Use.path -> Path;
    Use.star -> { Times };
    Use.paren -> { LeftParen };
    Alias.name -> { Name };
    Alias.path -> Path;
    Hide.path -> Path;
    Rule.signature -> Signature;
    Rule.contracts -> [Contract];
    Rule.body -> Block;
    Trait.dot -> { Dot };
    Trait.name -> { Name };
    Trait.methods -> [Rule];
    Signature.dot -> { Dot };
    Signature.name -> { Name };
    Signature.variables -> [TypeVariable];
    Signature.params -> Params;
    Signature.results -> Results;
    TypeVariable.name -> { Name };
    TypeVariable.bound -> Bound;
    Bound.ty -> Type;
    Params.items -> [Param];
    Results.items -> [Param];
    Param.star -> { Times };
    Param.name -> { Name | SelfKw };
    Param.default -> Expr;
    Param.in_sign -> { In };
    Param.at -> { At };
    Param.ty -> Type;
    Param.bound -> Bound;
    Contract.ensure -> { EnsureKw };
    Contract.condition -> Expr;

    Constant.dot -> { Dot };
    Constant.name -> { Name | SystemName };
    Constant.value -> Expr;
    Constant.ty -> Type;
    New.dot -> { Dot };
    New.bindings -> [Binding];
    New.ty -> Type;
    New.copy -> { CopyAssign };
    New.values -> Values;
    Binding.receiver -> { SelfKw };
    Binding.name -> { Name };
    Binding.value -> Expr;
    TypeDeclaration.dot -> { Dot };
    TypeDeclaration.name -> { Name };
    TypeDeclaration.values -> Range;
    TypeDeclaration.ty -> Type;
    TypeDeclaration.bound -> Bound;
    Let.targets -> Targets;
    Let.values -> Values;
    Targets.items -> [Expr];
    Values.items -> [Expr];
    Apply.discard -> { Assign };
    Apply.call -> Expr;
    Print.write -> { WriteKw };
    Print.value -> Expr;
    Print.arguments -> Arguments;
    Read.target -> Expr;
    Read.arguments -> Arguments;
    Begin.parts -> [Expr];
    Pull.target -> Expr;
    Pull.rule -> Path;
    Command.operands -> [Expr];
    Jump.label -> { Name };
    Bare.value -> Expr;
    Guard.condition -> Expr;

    Block.statements -> [Statement];
    Head.label -> { Name };
    Head.declarations -> [Statement];
    Branch.tests -> [Expr];
    Branch.block -> Block;
    Clause.block -> Block;
    If.branches -> [Branch];
    If.otherwise -> Clause;
    Start.head -> Head;
    Start.body -> Clause;
    With.body -> Clause;
    Match.selector -> Expr;
    Match.arms -> [Branch];
    Match.other -> Clause;
    Trial.head -> Head;
    Trial.clauses -> [Clause];
    Trial.cases -> [Branch];
    Loop.head -> Head;
    Loop.source -> Source;
    Loop.condition -> Expr;
    Loop.body -> Clause;
    Loop.then -> (Clause, 1);
    Loop.guard -> Guard;
    Source.for_all -> { ForAll };
    Source.values -> Expr;
    Source.filter -> (Expr, 1);

    NamedType.path -> Path;
    ArrayType.item -> Type;
    ArrayType.sizes -> Values;
    ListType.item -> Type;
    SetType.key -> Type;
    SetType.colon -> { Colon };
    SetType.value -> (Type, 1);
    RecordType.fields -> [FieldType];
    FieldType.name -> { Name };
    FieldType.ty -> Type;
    LambdaType.params -> Params;
    LambdaType.result -> Type;

    Old.operand -> Expr;
    Range.parts -> [Expr];
    Range.dots -> { Through | Until | After | Between };
    Group.inner -> Expr;
    List.items -> [Expr];
    Array.items -> [Expr];
    Set.items -> [Expr];
    Entries.items -> [Entry];
    Entry.key -> Expr;
    Entry.value -> (Expr, 1);
    Builder.brace -> { LeftBrace };
    Builder.item -> Expr;
    Builder.entry -> Entry;
    Builder.source -> Source;
    Lambda.params -> Params;
    Lambda.value -> Expr;
    Lambda.result -> Type;
    Quantifier.for_all -> { ForAll };
    Quantifier.source -> Source;
    Prefix.operand -> Expr;
    Binary.left -> Expr;
    Binary.right -> (Expr, 1);
    Chain.operands -> [Expr];
    Cast.operand -> Expr;
    Cast.ty -> Type;
    Template.text -> Expr;
    Template.argument -> (Expr, 1);
    Template.arguments -> Arguments;
    Call.callee -> Expr;
    Call.arguments -> Arguments;
    Arguments.items -> [Argument];
    Argument.name -> { Name };
    Argument.at -> { At };
    Argument.value -> Expr;
    Member.owner -> Expr;
    Member.name -> { Name };
    Index.parts -> [Expr];
    Slice.parts -> [Expr];
    Slice.dots -> { Through | Until | After | Between };
    Power.base -> Expr;
    Power.exponent -> { Superscript };
    Move.operand -> Expr;
}

/// A node's own tokens, without trivia: its keyword, its operators or its names.
pub fn tokens<N: AstNode<Language = Bee>>(node: &N) -> impl Iterator<Item = SyntaxToken> + use<N> {
    node.syntax().children_with_tokens().filter_map(SyntaxElement::into_token).filter(|it| !it.kind().is_trivia())
}

/// The kind of a node's first own token, which tells one operator or keyword from another.
pub fn sign(node: &impl AstNode<Language = Bee>) -> SyntaxKind {
    tokens(node).next().map_or(SyntaxKind::End, |it| it.kind())
}

/// A node's own tokens that are names.
pub fn names<N: AstNode<Language = Bee>>(node: &N) -> impl Iterator<Item = SyntaxToken> + use<N> {
    tokens(node).filter(|it| matches!(it.kind(), SyntaxKind::Name | SyntaxKind::SystemName))
}

impl Statement {
    /// The `if` that a simple statement ends in.
    pub fn guard(&self) -> Option<Guard> {
        let is_simple = !matches!(self, Self::Loop(_) | Self::New(_) | Self::Constant(_) | Self::TypeDeclaration(_));
        rowan::ast::support::child(self.syntax()).filter(|_| is_simple)
    }
}

impl Use {
    /// The name after `as`.
    pub fn qualifier(&self) -> Option<SyntaxToken> {
        tokens(self).skip_while(|it| it.kind() != SyntaxKind::AsKw).find(|it| it.kind() == SyntaxKind::Name)
    }

    /// The names in parentheses.
    pub fn members(&self) -> impl Iterator<Item = SyntaxToken> {
        tokens(self).take_while(|it| it.kind() != SyntaxKind::AsKw).filter(|it| it.kind() == SyntaxKind::Name)
    }
}

impl Signature {
    pub fn is_constructor(&self) -> bool {
        let first = self.results().and_then(|it| it.items().next()?.name());
        first.is_some_and(|it| it.kind() == SyntaxKind::SelfKw)
    }
}

impl Match {
    pub fn runs_all(&self) -> bool {
        tokens(self).nth(1).is_some_and(|it| it.text() == "all")
    }
}

impl Expr {
    /// The token of an expression that is only a name.
    pub fn name(&self) -> Option<SyntaxToken> {
        let Self::NameRef(name) = self else { return None };
        tokens(name).next()
    }

    /// The expression without the parentheses around it.
    pub fn ungrouped(&self) -> Self {
        let inner = |it: &Self| if let Self::Group(group) = it { group.inner() } else { None };
        std::iter::successors(Some(self.clone()), inner).last().unwrap_or_else(|| self.clone())
    }
}
