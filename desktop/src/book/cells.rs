//! Selecting, running and rearranging cells.

use burin_cells::{Cell, CellId, Kind};

use super::Book;
use crate::commands::{CellCommand, Then};

impl Book {
    /// `clipboard` holds the cell that was last cut or copied.
    pub fn perform(&mut self, command: CellCommand, clipboard: &mut Option<Cell>) {
        use CellCommand::*;
        self.followed = None;
        let (id, at, was_typing) = (self.selected, self.position(), self.editors.focused().is_some());
        let cell = self.document().cells()[at].clone();
        let neighbour = |by| Some(self.document().cells().get(at.checked_add_signed(by)?)?.id);
        let (above, below) = (neighbour(-1), neighbour(1));
        if matches!(command, Cut | Copy) {
            *clipboard = Some(cell);
        }
        let next = match command {
            AddAbove => Some(self.edit(|it| it.insert(at, Kind::Code, ""))),
            AddBelow => Some(self.edit(|it| it.insert(at + 1, Kind::Code, ""))),
            Write(kind, place) => Some(self.edit(|it| it.insert(place.unwrap_or(at + 1), kind, ""))),
            Paste => clipboard.as_ref().map(|copy| {
                self.edit(|it| {
                    let pasted = it.insert(at + 1, copy.kind, &copy.text);
                    it.set_tag(pasted, &copy.tag);
                    pasted
                })
            }),
            Split => {
                let caret = self.editors.caret(id);
                self.edit(|it| it.split(id, caret))
            }
            MergeAbove => above.inspect(|&above| self.edit(|it| it.merge(above))),
            Previous => above,
            Next => below,
            Copy | Edit => None,
            Cut | Delete | MoveUp | MoveDown | MoveTo(_) | MergeBelow | Become(_) => {
                self.edit(|it| match command {
                    MoveUp => it.move_to(id, at.saturating_sub(1)),
                    MoveDown => it.move_to(id, at + 1),
                    MoveTo(to) => it.move_to(id, to),
                    MergeBelow => it.merge(id),
                    Become(kind) => it.set_kind(id, kind),
                    _ => it.remove(id),
                });
                None
            }
        };
        let next = next.unwrap_or(self.selected);
        match command {
            Write(..) | Edit => self.type_in(next),
            Split | Become(_) if was_typing => self.type_in(next),
            _ => self.arrive_at(next, was_typing),
        }
    }

    pub fn run(&mut self, then: Then) {
        let (id, at, was_typing) = (self.selected, self.position(), self.editors.focused().is_some());
        self.notebook.run(id);
        (self.open_prose, self.followed) = (None, Some(id));
        match (then, self.document().cells().get(at + 1).map(|next| next.id)) {
            (Then::Stay, _) => self.arrive_at(id, was_typing),
            (Then::Advance, Some(next)) => self.arrive_at(next, was_typing),
            (Then::Advance, None) if self.document().cells()[at].text.is_empty() => self.arrive_at(id, true),
            (Then::Advance, None) => {
                let spare = self.notebook.edit(|it| it.insert(at + 1, Kind::Code, ""));
                self.spare = Some(spare);
                self.note_change(at);
                self.type_in(spare);
            }
            (Then::Add, _) => {
                let added = self.edit(|it| it.insert(at + 1, Kind::Code, ""));
                self.type_in(added);
            }
        }
    }

    /// Puts code in the selected cell if that is empty, and otherwise in a new one below.
    pub fn add_code(&mut self, code: &str) {
        let (id, at) = (self.selected, self.position());
        let cell = self.edit(|it| match &it.cells()[at] {
            cell if cell.kind == Kind::Code && cell.text.is_empty() => {
                it.set_text(id, code);
                id
            }
            _ => it.insert(at + 1, Kind::Code, code),
        });
        self.type_in(cell);
    }

    pub fn select(&mut self, cell: CellId) {
        self.selected = cell;
        self.open_prose.take_if(|open| *open != cell);
    }

    pub fn type_in(&mut self, cell: CellId) {
        self.open_prose = Some(cell);
        self.arrive_at(cell, true);
    }

    /// Selects a cell and scrolls to it. If `is_typing`, it takes the cursor, unless it is prose that shows no source.
    pub fn arrive_at(&mut self, cell: CellId, is_typing: bool) {
        self.select(cell);
        self.wanted = Some(cell);
        if is_typing && self.document().cell(cell).is_some_and(|it| self.shows_source(it)) {
            self.editors.focus(cell);
        } else if self.editors.focused().is_some() {
            self.ctx.memory_mut(|memory| memory.stop_text_input());
        }
    }

    /// Gives a cell the cursor, if it shows its source, and scrolls nowhere.
    pub fn resume(&mut self, cell: CellId) {
        if self.document().cell(cell).is_some_and(|it| self.shows_source(it)) {
            self.editors.refocus(cell);
        }
    }

    pub fn shows_source(&self, cell: &Cell) -> bool {
        cell.kind == Kind::Code || self.open_prose == Some(cell.id)
    }
}
