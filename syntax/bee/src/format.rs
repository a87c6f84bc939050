//! The formatter. It rewrites the white space between tokens, and nothing else.
//!
//! Each statement and clause gets a line, indented by its depth. Inside a statement, the writer's line breaks are kept.
//! The result is lexed again, and is refused unless its tokens are the original's.

use burin_syntax_core::{TextRange, TextSize};

use crate::SyntaxKind::{self, *};
use crate::ast::{self, AstNode};
use crate::{Code, Mistake, Mode, Parse, SyntaxNode, SyntaxToken, parse, tokens};

const INDENT: usize = 2;

/// Items line up under a first that shares its bracket's line, unless that would push them beyond this column.
const FURTHEST_ITEM: usize = 60;

/// Stretches of text, in order, each with its replacement.
pub type Changes = Vec<(TextRange, String)>;

pub fn format(text: &str) -> Result<Changes, Mistake> {
    let root = sound(text)?.syntax();
    let all = root.descendants_with_tokens().filter_map(|it| it.into_token());
    let solid: Vec<_> = all.filter(|it| it.kind() != Whitespace).collect();
    let mark = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    let ending = if text.split_once('\n').is_some_and(|it| it.0.ends_with('\r')) { "\r\n" } else { "\n" };
    let mut writer = Writer { ending, written: text[..mark].into(), ..Writer::default() };
    let (mut changes, mut done) = (Vec::new(), TextSize::of(&text[..mark]));
    let mut change = |gap: TextRange, spacing: String| changes.extend((spacing != text[gap]).then_some((gap, spacing)));
    for run in solid.split_inclusive(|it| it.kind() != Comment) {
        let code = run.last().filter(|it| it.kind() != Comment);
        for token in run {
            let gap = TextRange::new(done, token.text_range().start());
            change(gap, writer.write(token, &text[gap], code));
            done = gap.end() + TextSize::of(token.text().trim_end());
        }
    }
    let last = if solid.is_empty() { "" } else { ending };
    change(TextRange::new(done, TextSize::of(text)), last.into());
    let kinds = |text: &str| tokens(text).into_iter().map(|it| it.kind).filter(|it| *it != Whitespace);
    if !kinds(&(writer.written + last)).eq(kinds(text)) {
        return Err(Mistake::new(Code::Syntax, TextRange::default(), "formatting would change how this is read"));
    }
    Ok(changes)
}

/// The tree of a text with no mistakes. A notebook's cells may hold bare statements, so those are allowed.
pub(crate) fn sound(text: &str) -> Result<Parse, Mistake> {
    let parse = parse(text, Mode::Script);
    parse.mistakes.first().cloned().map_or(Ok(parse), Err)
}

#[derive(Default)]
struct Writer {
    ending: &'static str,
    written: String,
    previous: Option<SyntaxToken>,
    column: usize,
    /// The indentation of this line, and of the one that its statement starts on.
    indentation: usize,
    margin: usize,
    brackets: Vec<Bracket>,
}

struct Bracket {
    /// The indentation of its line, which its partner gets on a line of its own.
    outer: usize,
    /// The column of its first item, if that is on its line.
    items: Option<usize>,
}

impl Writer {
    /// Gives the white space before a token. `code` is the token or, for a comment, the next that isn't one.
    fn write(&mut self, token: &SyntaxToken, gap: &str, code: Option<&SyntaxToken>) -> String {
        let breaks = gap.matches('\n').count().max(gap.matches('\r').count());
        let depth = code.map_or(Some(0), depth);
        let is_comment = token.kind() == Comment;
        let follows_comment = self.previous.as_ref().is_some_and(|it| it.kind() == Comment);
        let is_inline = || is_short_arm(token) && !follows_comment;
        let starts_line = breaks > 0 || self.previous.is_none() || !is_comment && depth.is_some() && !is_inline();
        let spacing = match &self.previous {
            _ if starts_line => {
                let lines = if self.previous.is_some() { breaks.clamp(1, 2) } else { 0 };
                self.indentation = self.indentation_of(token, gap, code, depth);
                self.column = 0;
                self.ending.repeat(lines) + &" ".repeat(self.indentation)
            }
            // Comments at the ends of lines may have been lined up.
            _ if is_comment => " ".repeat(gap.len().max(1)),
            Some(previous) if touches(previous, token) && stay_apart(previous.text(), token.text()) => String::new(),
            _ => " ".into(),
        };
        self.column += if starts_line { self.indentation } else { spacing.len() };
        if starts_line && depth.is_some() && !is_comment {
            self.margin = self.indentation;
        }
        let is_first_item =
            !starts_line && !is_comment && self.previous.as_ref().is_some_and(|it| it.kind().is_opener());
        if let Some(bracket) = self.brackets.last_mut().filter(|_| is_first_item && self.column <= FURTHEST_ITEM) {
            bracket.items = Some(self.column);
        }
        if token.kind().is_opener() {
            self.brackets.push(Bracket { outer: self.indentation, items: None });
        }
        self.brackets.pop_if(|_| token.kind().is_closer());
        self.column += token.text().chars().count();
        self.written.extend([&spacing, token.text().trim_end()]);
        self.previous = Some(token.clone());
        spacing
    }

    fn indentation_of(
        &self,
        token: &SyntaxToken,
        gap: &str,
        code: Option<&SyntaxToken>,
        depth: Option<usize>,
    ) -> usize {
        let column = |space: &str| space.len() - space.trim_end_matches([' ', '\t']).len();
        match (depth, self.brackets.last()) {
            // Moving its first line would spoil a box.
            _ if token.kind() == Comment && token.text().contains(['\n', '\r']) => column(gap),
            (Some(depth), _) => {
                // A comment before a closer or a clause belongs to the block above if it is further in.
                let clause = code.filter(|it| token.kind() == Comment && statement_of(it).is_none());
                let is_inner =
                    clause.and_then(SyntaxToken::prev_token).is_some_and(|it| column(it.text()) < column(gap));
                (depth + usize::from(is_inner)) * INDENT
            }
            (None, Some(bracket)) if token.kind().is_closer() => bracket.outer,
            (None, Some(bracket)) => bracket.items.unwrap_or(bracket.outer + INDENT),
            (None, None) => self.margin + INDENT,
        }
    }
}

/// The statement or contract that starts with this token.
fn statement_of(token: &SyntaxToken) -> Option<SyntaxNode> {
    let mut opened = token.parent_ancestors().take_while(|it| it.text_range().start() == token.text_range().start());
    opened.find(|it| ast::Statement::can_cast(it.kind()) || it.kind() == Contract)
}

/// How many blocks a token is in, if it starts a line.
fn depth(token: &SyntaxToken) -> Option<usize> {
    let starts_clause = match token.kind() {
        DoneKw | RepeatKw | ReturnKw | ElseKw | ThenKw | WhileKw | ForKw | WhenKw | OtherKw => true,
        TryKw | CaseKw | MissKw | FinalKw => true,
        DoKw => token.parent().filter(|it| it.kind() == Clause)?.prev_sibling().is_some_and(|it| it.kind() == Head),
        _ => false,
    };
    let is_indented = |node: &SyntaxNode| match (node.kind(), node.parent().map(|it| it.kind())) {
        (Contract, _) => node.ancestors().nth(2).is_none_or(|it| it.kind() != Trait),
        (Block, _) | (_, Some(Head | Trait)) => true,
        _ => false,
    };
    (starts_clause || statement_of(token).is_some()).then(|| token.parent_ancestors().filter(is_indented).count())
}

/// Whether a token starts the one simple statement of a `when` or an `other`, which may stay on that line.
fn is_short_arm(token: &SyntaxToken) -> bool {
    statement_of(token).is_some_and(|statement| {
        let is_alone = statement.prev_sibling().is_none() && statement.next_sibling().is_none();
        let is_simple = !matches!(statement.kind(), If | Start | With | Match | Trial | Loop | Rule);
        is_alone && is_simple && statement.ancestors().nth(3).is_some_and(|it| it.kind() == Match)
    })
}

/// Whether there is no space between two tokens on a line.
fn touches(left: &SyntaxToken, right: &SyntaxToken) -> bool {
    let within = |token: &SyntaxToken, level: usize| token.parent_ancestors().nth(level).map_or(Root, |it| it.kind());
    let is_tight = |kind: SyntaxKind, parent| kind.is_dots() || kind == Backslash && parent == Ratio;
    let clings_right = match (left.kind(), within(left, 0)) {
        (LeftParen | LeftBracket | LeftBrace | Dot | At | LambdaSign, _) => true,
        (Colon, Range | SetType) | (Comma, FixedType) | (Times, Param) => true,
        (_, Prefix) => left.text() != "not",
        (kind, parent) => is_tight(kind, parent),
    };
    let clings_left = match (right.kind(), within(right, 0)) {
        (RightParen | RightBracket | RightBrace | Comma | Semicolon | Colon | Superscript | Bang, _) => true,
        (Dot, _) => !left.kind().is_keyword() || left.kind() == SelfKw,
        (LeftParen, Arguments) => within(right, 1) == Call,
        (LeftParen, Params | Values | FixedType) | (LeftBracket, Index | Slice | Signature) => true,
        (kind, parent) => is_tight(kind, parent),
    };
    left.kind() != Comment && (clings_right || clings_left)
}

/// Whether two tokens are still two when they touch.
fn stay_apart(left: &str, right: &str) -> bool {
    let is_plain = |it: &str| matches!(it, "(" | ")" | "[" | "]" | "{" | "}" | "," | ";");
    is_plain(left)
        || is_plain(right)
        || tokens(&format!(";{left}{right} ")).get(1).is_some_and(|it| it.range.len() == TextSize::of(left))
}
