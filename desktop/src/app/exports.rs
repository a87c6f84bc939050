//! Getting results out of the notebook. Most wait for the worker, so each is tried again in every frame.

use std::path::{Path, PathBuf};

use burin_cells::export::{WebPage, ipynb};
use burin_cells::{Status, View};

use super::App;

pub enum Export {
    /// A table as CSV, for a file or else the clipboard.
    Csv(View, Option<PathBuf>),
    Page(WebPage, PathBuf),
}

impl App {
    /// Writes the whole notebook, in the format that the file's name asks for.
    pub(super) fn export_notebook(&mut self, file: PathBuf) {
        if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("ipynb")) {
            return self.write(&file, Ok(ipynb::write(self.book.document(), self.book.hosted).into()));
        }
        if self.book.path().is_some_and(|own| own == crate::book::real_path(&file)) {
            return self.write(&file, Err("it is the notebook's own file".into()));
        }
        self.book.notebook.run_stale();
        self.exports.push(Export::Page(WebPage::default(), file));
    }

    /// Delivers those that are ready.
    pub(super) fn send_exports(&mut self) {
        for mut export in std::mem::take(&mut self.exports) {
            let text = match &mut export {
                Export::Csv(view, _) => self.book.notebook.csv(view),
                Export::Page(page, _) => self.finished_page(page),
            };
            match (text, &export) {
                (None, _) => self.exports.push(export),
                (Some(text), Export::Csv(_, Some(file)) | Export::Page(_, file)) => {
                    self.write(file, text.map(Into::into))
                }
                (Some(Ok(text)), Export::Csv(_, None)) => {
                    self.ctx.copy_text(text);
                    self.say("Copied as CSV".into());
                }
                (Some(Err(why)), Export::Csv(_, None)) => self.complain(format!("It wasn't copied: {why}")),
            }
        }
    }

    fn finished_page(&mut self, page: &mut WebPage) -> Option<Result<String, String>> {
        let notebook = &mut self.book.notebook;
        if notebook.progress().is_some() {
            return None;
        }
        if notebook.document().cells().iter().any(|it| it.has_code() && notebook.status(it.id) != Status::Fresh) {
            return Some(Err("a cell failed, or was stopped or edited while the notebook ran".into()));
        }
        page.poll(notebook, self.book.hosted)
    }

    pub(super) fn write(&mut self, file: &Path, bytes: Result<Vec<u8>, String>) {
        match bytes.and_then(|bytes| burin_languages::save(file, &bytes).map_err(|fault| fault.to_string())) {
            Ok(()) => self.say(format!("Saved {}", file.display())),
            Err(why) => self.complain(format!("{} wasn't saved: {why}", file.display())),
        }
    }
}
