//! Undo and redo, for typing and for changes to cells alike. A step is a copy of the document, which shares its texts.

use std::collections::VecDeque;

use burin_cells::Document;

const MAX_STEPS: usize = 1000;

#[derive(Default)]
pub struct History {
    earlier: VecDeque<Document>,
    later: Vec<Document>,
}

impl History {
    /// A change that `joins` the one before is undone with it.
    pub fn record(&mut self, before: Document, joins: bool) {
        if !joins || self.earlier.is_empty() || !self.later.is_empty() {
            self.earlier.push_back(before);
        }
        if self.earlier.len() > MAX_STEPS {
            self.earlier.pop_front();
        }
        self.later.clear();
    }

    pub fn undo(&mut self, now: &Document) -> Option<Document> {
        self.earlier.pop_back().inspect(|_| self.later.push(now.clone()))
    }

    pub fn redo(&mut self, now: &Document) -> Option<Document> {
        self.later.pop().inspect(|_| self.earlier.push_back(now.clone()))
    }
}
