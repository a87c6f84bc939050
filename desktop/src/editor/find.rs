//! Finds and replaces text in every cell.

use std::collections::HashMap;
use std::ops::Range;

use burin_cells::CellId;
use burin_ide_core::Edit;
use eframe::egui::{Button, Key, Modifiers, Ui};
use regex::RegexBuilder;

use super::analysis::CellEdits;
use super::{Editors, Event, Field, Stroke};

const WIDTH: f32 = 220.0;

type Matches = HashMap<CellId, Vec<Range<usize>>>;

pub struct Finder {
    wanted: Field,
    replacement: Field,
    replaces: bool,
    matches_case: bool,
    /// Nothing, until they are looked for again.
    matches: Option<Matches>,
}

impl Finder {
    pub fn forget_matches(&mut self) {
        self.matches = None;
    }

    pub fn matches_in(&self, cell: CellId) -> impl Iterator<Item = Range<usize>> {
        self.matches.iter().filter_map(move |it| it.get(&cell)).flatten().cloned()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Request {
    /// The match at the selection, or else the next.
    Nearest,
    Next,
    Previous,
    Replace,
    ReplaceAll,
    Close,
}

impl Editors {
    pub fn is_finding(&self) -> bool {
        self.finder.is_some()
    }

    pub fn find_bar(&mut self, ui: &mut Ui) {
        let (found, selected) = (self.matches(), self.selected());
        let Some(finder) = &mut self.finder else { return };
        let mut request = None;
        let mut on = |is_asked: bool, it| request = if is_asked { Some(it) } else { request };
        let is_pressed = |ui: &Ui, modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        ui.horizontal_wrapped(|ui| {
            let field = finder.wanted.show(ui, WIDTH);
            if field.lost_focus() {
                let is_back = is_pressed(ui, Modifiers::SHIFT, Key::Enter);
                if is_back || is_pressed(ui, Modifiers::NONE, Key::Enter) {
                    on(true, if is_back { Request::Previous } else { Request::Next });
                    field.request_focus();
                }
            }
            on(ui.add_enabled(!found.is_empty(), Button::new("Previous")).clicked(), Request::Previous);
            on(ui.add_enabled(!found.is_empty(), Button::new("Next")).clicked(), Request::Next);
            if field.changed() | ui.checkbox(&mut finder.matches_case, "Match case").changed() {
                finder.forget_matches();
                on(true, Request::Nearest);
            }
            let mut has_left = field.lost_focus();
            if finder.replaces {
                let field = finder.replacement.show(ui, WIDTH);
                has_left |= field.lost_focus();
                if field.lost_focus() && is_pressed(ui, Modifiers::NONE, Key::Enter) {
                    on(true, Request::Replace);
                    field.request_focus();
                }
                on(ui.add_enabled(!found.is_empty(), Button::new("Replace")).clicked(), Request::Replace);
                on(ui.add_enabled(!found.is_empty(), Button::new("Replace all")).clicked(), Request::ReplaceAll);
            } else {
                finder.replaces = ui.button("Replace…").clicked();
            }
            on(
                ui.button("Close").clicked() || has_left && is_pressed(ui, Modifiers::NONE, Key::Escape),
                Request::Close,
            );
            ui.weak(match found.iter().position(|it| Some(it) == selected.as_ref()) {
                _ if finder.wanted.text.is_empty() => String::new(),
                Some(at) => format!("{} of {}", at + 1, found.len()),
                None => format!("{} found", found.len()),
            });
        });
        request.into_iter().for_each(|it| self.carry_out(it));
    }

    /// Selected text within one line is what to look for.
    pub(super) fn start_finding(&mut self, replaces: bool) {
        let selected = self.selected().map(|(cell, range)| self.text(cell)[range].to_string());
        let finder = self.finder.get_or_insert_with(|| Finder {
            wanted: Field::new(self.hosted, "Find"),
            replacement: Field::new(self.hosted, "Replace with"),
            replaces,
            matches_case: false,
            matches: None,
        });
        if let Some(selected) = selected.filter(|it| !it.is_empty() && !it.contains('\n')) {
            (finder.wanted.text, finder.matches) = (selected, None);
        }
        finder.replaces |= replaces;
        finder.wanted.focus();
        self.ctx.request_repaint();
    }

    fn carry_out(&mut self, request: Request) {
        let (found, selected) = (self.matches(), self.selected());
        let Some(replacement) = self.finder.as_ref().map(|it| it.replacement.text.clone()) else { return };
        match request {
            Request::Close => {
                self.finder = None;
                self.current.into_iter().for_each(|cell| self.go_to(cell));
            }
            Request::ReplaceAll => {
                let mut edits = CellEdits::new();
                for (cell, Range { start, end }) in found {
                    let edit = Edit { range: burin_syntax_core::range(start, end), text: replacement.clone() };
                    edits.entry(cell).or_default().push(edit);
                }
                self.apply(&edits);
            }
            Request::Replace => {
                if let Some((cell, _)) = selected.filter(|it| found.contains(it)) {
                    self.edit(cell, Stroke::Alone, |buffer| buffer.insert(&replacement));
                }
                self.carry_out(Request::Nearest);
            }
            Request::Nearest | Request::Next | Request::Previous => {
                let positions: HashMap<_, _> = self.order.iter().zip(0..).collect();
                let from = selected.map_or((0, 0), |(cell, range)| {
                    (positions[&cell], if request == Request::Next { range.end } else { range.start })
                });
                let next = found.partition_point(|(cell, range)| (positions[cell], range.start) < from);
                let at = if request == Request::Previous { next + found.len().saturating_sub(1) } else { next };
                if let Some((cell, range)) = at.checked_rem(found.len()).map(|it| found[it].clone()) {
                    self.set_current(cell);
                    self.select(cell, range);
                    self.follows_caret = true;
                    self.events.push(Event::Reveal(cell));
                }
            }
        }
        self.ctx.request_repaint();
    }

    fn selected(&self) -> Option<(CellId, Range<usize>)> {
        self.current.and_then(|cell| Some((cell, self.cells.get(&cell)?.buffer.selection())))
    }

    /// Every match, in order.
    fn matches(&mut self) -> Vec<(CellId, Range<usize>)> {
        let Some(finder) = &mut self.finder else { return Vec::new() };
        finder.matches.get_or_insert_with(|| {
            let pattern =
                RegexBuilder::new(&regex::escape(&finder.wanted.text)).case_insensitive(!finder.matches_case).build();
            let Some(pattern) = pattern.ok().filter(|_| !finder.wanted.text.is_empty()) else { return Matches::new() };
            let found = |text: &str| pattern.find_iter(text).map(|it| it.range()).collect();
            self.cells.iter().map(|(&cell, editor)| (cell, found(editor.buffer.text()))).collect()
        });
        self.order.iter().flat_map(|&cell| finder.matches_in(cell).map(move |it| (cell, it))).collect()
    }
}
