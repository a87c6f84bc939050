//! The kinds of record. The build script shares this file, so it holds no look-ups.

/// Every character and every language.
#[derive(Debug)]
pub struct Manifest {
    pub characters: &'static [Character],
    pub languages: &'static [&'static Language],
}

/// A character that some language reserves. All languages share it, and it drives the keyboards and the font.
#[derive(Debug, PartialEq)]
pub struct Character {
    pub glyph: char,
    pub name: &'static str,
    /// The keys that type it, one character each, with Alt held for the first. Empty if it is on every keyboard.
    pub keys: &'static str,
}

/// A language's meanings, and the few lexical facts that tools need when they have no parser.
#[derive(Debug)]
pub struct Language {
    /// The identifier that editors use, and the name of the folder of records.
    pub name: &'static str,
    pub title: &'static str,
    pub extension: &'static str,
    /// Starts a comment that runs to the end of the line.
    pub comment: &'static str,
    /// Another way to start one.
    pub other_comment: Option<&'static str>,
    /// Opens and closes a string.
    pub string_quote: char,
    /// Stands on each side of one character.
    pub character_quote: char,
    /// Pulls the next character into a string or a character, even a quote.
    pub string_escape: Option<char>,
    /// Pulls the next character into a name, even a quote.
    pub name_escape: Option<char>,
    /// The text of its `grammar.toml`, which the generators of editors' grammars fill from the records.
    pub skeleton: &'static str,
    pub meanings: &'static [Meaning],
}

/// What one spelling means in one language.
#[derive(Debug, PartialEq)]
pub struct Meaning {
    /// How source writes it: `⍳`, `::` or `•ucs`.
    pub spelling: &'static str,
    /// Other spellings that its page covers, such as a closing bracket or the rest of the superscript digits.
    pub variants: &'static [&'static str],
    /// The stem of the record's file. For a function or operator glyph, that is its character's name.
    pub name: &'static str,
    pub category: Category,
    /// What it does, in a word, when it has no valences to say so: `assign`.
    pub role: Option<&'static str>,
    /// The call with one argument. For an operator, this describes the derived function.
    pub monad: Option<Valence>,
    /// The call with two arguments.
    pub dyad: Option<Valence>,
    pub effects: &'static [Effect],
    /// Source text for the result of reducing no floats.
    pub identity: Option<&'static str>,
    /// The hanzi that stand for it when aliases are on, simplified ones first.
    pub aliases: &'static [char],
    /// The traditional form of the first alias, if it has another. Display in hanzi writes one of the two.
    pub traditional: Option<char>,
    /// Characters that people type by mistake for it.
    pub lookalikes: &'static [char],
    /// Words to find it by, besides its names.
    pub search: &'static [&'static str],
    /// The keys of a system function's options record.
    pub options: &'static [&'static str],
    /// The body of its help page, in Markdown. `page` adds the heading.
    pub help: &'static str,
}

/// One way to call a function.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Valence {
    pub name: &'static str,
    /// The rank of each argument, left first. Empty for an operator, whose operands decide.
    pub ranks: &'static [Rank],
    /// Whether it reaches through nesting to the atoms.
    pub pervasive: bool,
}

/// The cells that a function takes from an argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    Finite(usize),
    /// The whole argument.
    Infinite,
}

/// The part that a spelling plays in a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Category {
    Function,
    MonadicOperator,
    DyadicOperator,
    /// A system function or setting, spelled as a sigil and a name.
    System,
    /// A name that each call binds, such as `⍵`.
    Argument,
    Literal,
    /// A superscript or subscript.
    Mark,
    Bracket,
    Comment,
    Syntax,
    Keyword,
    /// One that takes values, in a language whose functions are something else.
    Operator,
    Type,
    /// A built-in function that has an ordinary name.
    Library,
}

impl Category {
    pub const ALL: [Self; 14] = [
        Self::Function,
        Self::MonadicOperator,
        Self::DyadicOperator,
        Self::System,
        Self::Argument,
        Self::Literal,
        Self::Mark,
        Self::Bracket,
        Self::Comment,
        Self::Syntax,
        Self::Keyword,
        Self::Operator,
        Self::Type,
        Self::Library,
    ];

    /// How a record writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::MonadicOperator => "monadic-operator",
            Self::DyadicOperator => "dyadic-operator",
            Self::System => "system",
            Self::Argument => "argument",
            Self::Literal => "literal",
            Self::Mark => "mark",
            Self::Bracket => "bracket",
            Self::Comment => "comment",
            Self::Syntax => "syntax",
            Self::Keyword => "keyword",
            Self::Operator => "operator",
            Self::Type => "type",
            Self::Library => "library",
        }
    }
}

/// What a call may do besides computing its result from its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Draws random numbers.
    Random,
    /// Reads files, the network, the clock, the environment or standard input.
    Input,
    /// Prints, or changes files or anything else outside the session.
    Output,
    /// Reads or changes the session's names or settings.
    Session,
    /// Runs code that it is given, which may do anything.
    Execute,
}

impl Effect {
    pub const ALL: [Self; 5] = [Self::Random, Self::Input, Self::Output, Self::Session, Self::Execute];

    /// How a record writes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Input => "input",
            Self::Output => "output",
            Self::Session => "session",
            Self::Execute => "execute",
        }
    }
}

impl Meaning {
    /// Its spelling, then its variants.
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.spelling).chain(self.variants.iter().copied())
    }

    /// Its spelling, if that is one character.
    pub fn glyph(&self) -> Option<char> {
        self.spelling.parse().ok()
    }

    /// The names for what it does, without repeats: `indices` and `index-of`.
    pub fn roles(&self) -> Vec<&'static str> {
        let valences = [self.monad, self.dyad].into_iter().flatten().map(|valence| valence.name);
        let mut roles: Vec<_> = self.role.into_iter().chain(valences).collect();
        roles.dedup();
        roles
    }
}

/// A name as people type it: in lower case, with no hyphens or spaces.
pub fn typed(name: &str) -> String {
    name.replace(['-', ' '], "").to_lowercase()
}
