//! Pairs brackets before parsing, so that the parser can step over a group and knows where an unclosed one stops.
//!
//! An unclosed bracket reaches to the next line that is indented no more than its own, so it spoils one statement.

use crate::SyntaxKind::{Newline, RightParen, Whitespace};
use crate::{SyntaxKind, Token};

pub(crate) struct Groups {
    /// For each token, the index after it, or after its whole group if it opens one.
    after: Vec<u32>,
    /// Which brackets have a partner.
    paired: Vec<bool>,
    is_incomplete: bool,
}

/// An opening bracket that is waiting for its partner.
struct Open {
    index: usize,
    closer: SyntaxKind,
    /// The indentation of its line.
    indent: u32,
}

impl Groups {
    pub fn new(tokens: &[Token]) -> Self {
        let after = (1..=tokens.len() as u32).collect();
        let mut groups = Self { after, paired: vec![false; tokens.len()], is_incomplete: false };
        let (mut open, mut unclosed) = (Vec::<Open>::new(), Vec::new());
        // How many of each kind are open, so that a stray closer costs no search.
        let mut counts = [0usize; 5];
        let slot = |closer: SyntaxKind| closer as usize - RightParen as usize;
        let (mut indent, mut has_stray) = (indent_at(tokens, 0), false);
        for (index, token) in tokens.iter().enumerate() {
            if token.kind == Newline {
                indent = indent_at(tokens, index + 1);
            } else if let Some(closer) = token.kind.closer() {
                counts[slot(closer)] += 1;
                open.push(Open { index, closer, indent });
            } else if token.kind.is_closer() && counts[slot(token.kind)] == 0 {
                has_stray = true;
            } else if token.kind.is_closer() {
                while let Some(opener) = open.pop() {
                    counts[slot(opener.closer)] -= 1;
                    if opener.closer == token.kind {
                        groups.after[opener.index] = index as u32 + 1;
                        (groups.paired[opener.index], groups.paired[index]) = (true, true);
                        break;
                    }
                    unclosed.push(opener);
                }
            }
        }
        groups.is_incomplete = !open.is_empty() && unclosed.is_empty() && !has_stray;
        unclosed.append(&mut open);
        unclosed.sort_by_key(|opener| opener.index);
        for opener in unclosed.iter().rev() {
            groups.after[opener.index] = groups.reach(tokens, opener) as u32;
        }
        groups
    }

    /// Where an unclosed group stops. It takes a stray closer, which was probably meant for it.
    fn reach(&self, tokens: &[Token], opener: &Open) -> usize {
        let mut end = opener.index + 1;
        let mut indent = None;
        let mut at = end;
        while let Some(token) = tokens.get(at) {
            match token.kind {
                Newline => indent = Some(indent_at(tokens, at + 1)),
                kind if kind.is_trivia() => {}
                kind if kind.is_closer() => return if self.paired[at] { end } else { at + 1 },
                _ if indent.take().is_some_and(|indent| indent <= opener.indent) => break,
                _ => end = self.after(at),
            }
            at = self.after(at);
        }
        end
    }

    /// The next token at the same level of nesting.
    pub fn after(&self, index: usize) -> usize {
        self.after[index] as usize
    }

    pub fn is_paired(&self, index: usize) -> bool {
        self.paired[index]
    }

    /// Whether the only fault is that the text ends with brackets open.
    pub fn is_incomplete(&self) -> bool {
        self.is_incomplete
    }
}

fn indent_at(tokens: &[Token], line_start: usize) -> u32 {
    tokens.get(line_start).filter(|first| first.kind == Whitespace).map_or(0, |first| first.range.len().into())
}
