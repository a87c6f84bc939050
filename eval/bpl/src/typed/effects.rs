//! The effects that can't be taken back, and that the interpreter must not repeat when it makes a call that failed.

use std::collections::VecDeque;

use burin_array::Value;
use burin_eval_core::Result;
use burin_glyphs::Effect;
use burin_glyphs::bpl::System;
use burin_syntax_bpl::{Options, SyntaxKind, Token, tokens};

use crate::Returned;

/// A run fails once its answers come to about this many items, so that a long loop doesn't keep them all.
const MAX_ITEMS: usize = 1 << 18;

/// What keeping an answer costs, beyond its items.
const ITEMS_PER_ANSWER: usize = 16;

/// What compiled code has done outside the session.
#[derive(Default)]
pub struct Journal {
    /// The number of outputs of `⎕←`.
    printed: usize,
    /// What the calls of system functions gave.
    answers: VecDeque<(System, Result<Returned>)>,
    items: usize,
}

impl Journal {
    pub fn note_output(&mut self) {
        self.printed += 1;
    }

    pub fn note_answer(&mut self, function: System, answer: Result<Returned>) {
        self.items += ITEMS_PER_ANSWER + answer.iter().flat_map(|it| &it.value).map(items).sum::<usize>();
        self.answers.push_back((function, answer));
    }

    pub fn is_full(&self) -> bool {
        self.items > MAX_ITEMS
    }

    /// Makes what a failed run did the next things to be skipped.
    pub fn expect(&mut self, failed: Self) {
        self.printed += failed.printed;
        failed.answers.into_iter().rev().for_each(|answer| self.answers.push_front(answer));
    }

    /// Whether the next output has been shown already.
    pub fn skip_output(&mut self) -> bool {
        self.printed.checked_sub(1).map(|left| self.printed = left).is_some()
    }

    /// What the next call of a function gave, if it has been made already.
    pub fn replay(&mut self, function: System, is_dyadic: bool) -> Option<Result<Returned>> {
        let is_next = self.answers.front()?.0 == function && is_recorded(function, is_dyadic);
        is_next.then(|| self.answers.pop_front()).flatten().map(|it| it.1)
    }
}

fn items(value: &Value) -> usize {
    if value.nesting() > 1 { value.items().map(|it| it.size()).sum() } else { value.size() }
}

/// Whether a call reaches outside the session and does nothing else. Only the dyad of `•time` runs code.
pub fn is_recorded(function: System, is_dyadic: bool) -> bool {
    let runs_code = function.record().effects.contains(&Effect::Execute) && (function != System::Time || is_dyadic);
    function.record().reaches_outside() && !runs_code
}

/// Whether a value is the text of one expression of glyphs and literals, which gives the same in any frame.
pub fn is_closed(code: &Value) -> bool {
    use SyntaxKind::*;
    let Some(text) = code.as_text() else { return false };
    let is_pure = |token: &Token| match token.kind {
        Primitive => !text[token.range].starts_with('⍎'),
        Whitespace | MonadicOperator | DyadicOperator | Superscript | ConversionMark | Joiner | Semicolon => true,
        kind => kind.is_literal() || matches!(kind, LeftParen | RightParen | LeftBracket | RightBracket),
    };
    tokens(&text, Options::default()).iter().all(is_pure)
}
