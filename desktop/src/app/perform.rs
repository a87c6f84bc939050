//! Carrying out commands.

use super::exports::Export;
use super::files::Purpose;
use super::{App, Dialog};
use crate::commands::Command;
use crate::palette::Palette;
use crate::recovery;

impl App {
    pub(super) fn perform(&mut self, command: Command) {
        self.remark = None;
        self.ctx.request_repaint();
        let Some(command) = self.perform_in_lesson(command) else { return };
        let notebook = &mut self.book.notebook;
        match command {
            Command::Go(destination) => self.leave_for(destination),
            Command::Open => self.choose(Purpose::Open),
            Command::Save => self.save(),
            Command::SaveAs => self.choose(Purpose::SaveAs),
            Command::ReadData => self.choose(Purpose::ReadData),
            Command::Export => self.choose(Purpose::Export),
            Command::Overwrite => {
                self.book.keep_mine();
                self.save();
            }
            Command::Discard => self.go_on(),
            Command::KeepMine => self.book.keep_mine(),
            Command::TakeTheirs => {
                self.leaving_for = None;
                self.book.take_theirs().unwrap_or_else(|why| self.complain(why));
            }
            Command::DeleteRecovery(file) => recovery::delete(&file)
                .unwrap_or_else(|fault| self.complain(format!("{} can't be removed: {fault}", file.display()))),

            Command::Undo => self.book.undo(),
            Command::Redo => self.book.redo(),
            Command::Editor(action) => self.book.editors.perform(action),
            Command::Cell(command) => self.book.perform(command, &mut self.clipboard),
            Command::Show(cell) => self.book.arrive_at(cell, self.book.editors.focused().is_some()),

            Command::Resume => {}

            Command::Run(then) => self.book.run(then),
            Command::StepThrough => self.step_through(),
            Command::RunAll => notebook.run_all(),
            Command::RunStale => notebook.run_stale(),
            Command::Stop => notebook.stop(),
            Command::Restart => notebook.restart(),
            Command::RestartAndRunAll => {
                notebook.restart();
                notebook.run_all();
            }
            Command::Reruns => notebook.set_reruns(!notebook.reruns()),

            Command::CopyCsv(view) => self.exports.push(Export::Csv(view, None)),
            Command::SaveCsv(view) => self.choose(Purpose::Csv(view)),
            Command::SaveContent(content) => self.choose(Purpose::Content(content)),

            Command::Palette => self.open_dialog(Dialog::Palette(Palette::default())),
            Command::Learn => self.toggle_learning(),
            Command::Panel(side) => {
                let side = (self.preferences.side != Some(side)).then_some(side);
                self.prefer(|it| it.side = side);
            }
            Command::GlyphBar | Command::TreeStrip | Command::GlyphNames => {
                let is_on = self.is_on(&command) == Some(false);
                self.prefer(|it| match command {
                    Command::GlyphBar => it.glyph_bar = is_on,
                    Command::TreeStrip => it.tree_strip = is_on,
                    _ => it.glyph_names = is_on,
                });
            }
            Command::Theme(shade) => self.prefer(|it| it.theme = shade),
            Command::Zoom(steps) => self.prefer(|it| it.zoom_by(steps)),
        }
    }

    /// For a command that is a switch, whether it is on.
    pub(super) fn is_on(&self, command: &Command) -> Option<bool> {
        Some(match command {
            Command::Reruns => self.book.notebook.reruns(),
            Command::Panel(side) => self.preferences.side == Some(*side),
            Command::Learn => self.learn.is_some(),
            Command::GlyphBar => self.preferences.glyph_bar,
            Command::TreeStrip => self.preferences.tree_strip,
            Command::GlyphNames => self.preferences.glyph_names,
            Command::Theme(shade) => self.preferences.theme == *shade,
            _ => return None,
        })
    }

    pub(super) fn open_dialog(&mut self, dialog: Dialog) {
        self.ctx.memory_mut(|memory| memory.stop_text_input());
        self.dialog = Some(dialog);
    }
}
