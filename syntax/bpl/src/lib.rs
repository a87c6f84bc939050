//! BPL's lexer, parser, syntax tree and formatter.
//!
//! Any text parses, and the tree's text is the input. The tree records only structure (statements, runs, terms and
//! groups), because how `a b c` binds depends on what the names hold. [`ast`] describes its shape.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod ast;
mod confusable;
mod format;
mod groups;
mod kind;
mod lexer;
mod number;
mod parser;
pub mod token;

pub use burin_syntax_core::{Fault, SyntaxError};
use burin_syntax_core::{TextRange, TextSize};
pub use confusable::{Confusable, confusable, name_hint};
pub use format::format;
pub use kind::{Bpl, SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken};
pub use lexer::{Token, is_name_character};
pub use number::{Conversion, Digits, Number};

/// What lexing depends on, besides the text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Options {
    /// Whether hanzi aliases stand for their glyphs.
    pub hanzi: bool,
    /// Whether the text starts a file, and so may have a `#!` line.
    pub file: bool,
}

/// A tree and its errors. It is cheap to clone, and can cross threads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parse {
    green: rowan::GreenNode,
    /// In source order.
    pub errors: Vec<SyntaxError>,
}

pub fn parse(text: &str, options: Options) -> Parse {
    let lexed = lexer::lex(text, options);
    let (green, mut errors) = parser::parse(text, &lexed.tokens);
    confusable::explain(text, &lexed.tokens, &mut errors);
    errors.extend(lexed.errors);
    errors.sort_by_key(|error| error.range.start());
    Parse { green, errors }
}

impl Parse {
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    pub fn root(&self) -> ast::Root {
        ast::Root(self.syntax())
    }
}

/// The tokens of the text, which cover all of it.
pub fn tokens(text: &str, options: Options) -> Vec<Token> {
    lexer::lex(text, options).tokens
}

/// Splits text at the line breaks that are outside every bracket and string, leaving those breaks out.
///
/// Each piece parses alone as it does in place, so a tool can redo only the pieces that an edit changed.
pub fn logical_lines(text: &str, options: Options) -> Vec<TextRange> {
    let tokens = tokens(text, options);
    let groups = groups::Groups::new(&tokens);
    let (mut lines, mut start, mut at) = (Vec::new(), TextSize::new(0), 0);
    while let Some(token) = tokens.get(at) {
        if token.kind == SyntaxKind::Newline {
            lines.push(TextRange::new(start, token.range.start()));
            start = token.range.end();
        }
        at = groups.after(at);
    }
    lines.push(TextRange::new(start, TextSize::of(text)));
    lines
}

/// Whether the text stops inside a bracket or string, so that more input could finish it.
pub fn is_incomplete(text: &str, options: Options) -> bool {
    let lexed = lexer::lex(text, options);
    lexed.ends_in_string || groups::Groups::new(&lexed.tokens).is_incomplete()
}

/// Whether the text is exactly one name, with hanzi aliases off.
pub fn is_name(text: &str) -> bool {
    matches!(tokens(text, Options::default())[..], [Token { kind: SyntaxKind::Name, .. }])
}
