//! Bee's lexer, parser, syntax tree and formatter.
//!
//! Any text parses, and the tree's text is the input. A glyph and its ASCII spelling are one kind of token. [`ast`]
//! describes the tree's shape.
//!
//! This crate is internal to Burin: its interface may change in any release.

pub mod ast;
mod code;
mod format;
mod kind;
mod lexer;
pub mod literal;
mod parser;
mod respell;

use burin_syntax_core::TextRange;
pub use code::{Code, Mistake};
pub use format::{Changes, format};
pub use kind::{Bee, SPELLINGS, SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken};
pub use lexer::{Token, is_reserved};
pub use respell::{Spelling, respell};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// A module, as the language defines it.
    Program,
    /// What is typed at a prompt or in a cell. Statements and bare expressions may stand outside rules, the last `;`
    /// may be left out, and a name may be declared again.
    Script,
}

/// A tree and its mistakes. It is cheap to clone, and can cross threads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parse {
    green: rowan::GreenNode,
    /// In source order.
    pub mistakes: Vec<Mistake>,
}

pub fn parse(text: &str, mode: Mode) -> Parse {
    let mut builder = rowan::GreenNodeBuilder::new();
    let mistakes = parser::parse(text, mode, Some(&mut builder)).mistakes;
    Parse { green: builder.finish(), mistakes }
}

impl Parse {
    pub fn syntax(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    pub fn root(&self) -> ast::Root {
        ast::Root(self.syntax())
    }
}

/// What parsing finds without building a tree, which is most of its cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// The top-level items. Each can be parsed alone, so a tool can redo only those that an edit changed.
    pub items: Vec<TextRange>,
    /// In source order.
    pub mistakes: Vec<Mistake>,
    /// Whether the text stops inside a block, a bracket or a comment.
    pub is_unfinished: bool,
}

pub fn outline(text: &str, mode: Mode) -> Outline {
    parser::parse(text, mode, None)
}

/// Whether more lines could finish what was typed at a prompt.
pub fn needs_more_lines(text: &str) -> bool {
    outline(text, Mode::Script).is_unfinished
}

/// The tokens of the text, which cover all of it.
pub fn tokens(text: &str) -> Vec<Token> {
    lexer::lex(text).0
}

/// Whether the text is exactly one name that a program may declare.
pub fn is_name(text: &str) -> bool {
    matches!(tokens(text)[..], [Token { kind: SyntaxKind::Name, .. }]) && !is_reserved(text) && text != "_"
}
