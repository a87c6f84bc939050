//! What the user sees of opening, saving, leaving and dropping files.

use std::path::{Path, PathBuf};

use burin_cells::View;
use burin_languages::Hosted;
use eframe::egui::{Align2, Stroke, StrokeKind, Ui, ViewportCommand};

use super::exports::Export;
use super::messages::{Message, Tone};
use super::{App, Dialog};
use crate::book::{Book, real_path};
use crate::chooser::Chooser;
use crate::commands::{Command, Destination};
use crate::help::Help;
use crate::list::List;
use crate::output::Content;
use crate::{fonts, recovery, theme};

/// What a path is being chosen for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    SaveAs,
    ReadData,
    Export,
    Csv(View),
    Content(Content),
}

impl App {
    /// Opens the file or, with none, an unnamed notebook that was never saved. Other lost edits are offered.
    pub(super) fn start(&mut self, language: Option<&'static Hosted>, file: Option<&Path>) {
        let is_wanted = |edits: &recovery::Edits| {
            edits.path.is_none() && language.is_none_or(|it| it.records.name == edits.language)
        };
        match file {
            Some(file) if self.read_data(file) => {}
            Some(file) => self.open(file, language),
            None => {
                let mut orphans = recovery::orphans(&self.places.recovery()).into_iter();
                if let Some((file, _)) = orphans.find(|(_, edits)| edits.as_ref().is_ok_and(is_wanted)) {
                    self.go(Destination::Recovered(file));
                }
            }
        }
        // Whoever typed the command is looking at the terminal.
        self.banners.iter().filter(|it| it.tone == Tone::Error).for_each(|it| eprintln!("burin-notebook: {}", it.text));
        for (file, edits) in recovery::orphans(&self.places.recovery()) {
            let offer = match edits {
                Ok(edits) => {
                    let name = edits.path.unwrap_or("an unnamed notebook".into());
                    let open = Command::Go(Destination::Recovered(file.clone()));
                    Message::new(Tone::Note, format!("There are unsaved edits to {name}.")).or("Open them", open)
                }
                Err(why) => Message::new(Tone::Warning, why),
            };
            self.banners.push(offer.or("Delete them", Command::DeleteRecovery(file)));
        }
    }

    pub(super) fn leave_for(&mut self, destination: Destination) {
        self.leaving_for = Some(destination);
        if !self.book.has_edits() {
            return self.go_on();
        }
        let question = Message::new(Tone::Warning, format!("Save the changes to {}?", self.book.name()));
        self.open_dialog(Dialog::Question(question.or("Save", Command::Save).or("Don't save", Command::Discard)));
    }

    /// Goes where the user was going before being asked about the edits.
    pub(super) fn go_on(&mut self) {
        if let Some(destination) = self.leaving_for.take() {
            self.go(destination);
        }
    }

    pub(super) fn save(&mut self) {
        self.book.look_at_disk();
        match self.book.path().map(Path::to_owned) {
            None => self.choose(Purpose::SaveAs),
            Some(_) if self.book.is_in_conflict() => {
                let text = format!("{} has changed on disk. Replace it with your version?", self.book.name());
                let question = Message::new(Tone::Warning, text).or("Replace it", Command::Overwrite);
                self.open_dialog(Dialog::Question(question.or("Load it instead", Command::TakeTheirs)));
            }
            Some(path) => self.save_as(&path),
        }
    }

    pub(super) fn choose(&mut self, purpose: Purpose) {
        let own = self.book.hosted.records.extension;
        let languages: Vec<_> = burin_languages::ALL.iter().map(|it| it.records.extension).collect();
        let file = self.book.path().map(Path::to_owned).unwrap_or_else(|| real_path(Path::new("Untitled")));
        let chooser = match &purpose {
            Purpose::Open => Chooser::to_open("Open a notebook", &file, &languages),
            Purpose::ReadData => Chooser::to_open("Read a CSV or JSON file", &file, &["csv", "tsv", "json"]),
            Purpose::SaveAs => Chooser::to_save("Save the notebook", &file, &[own]),
            Purpose::Export => Chooser::to_save("Export as .html, or as .ipynb for Jupyter", &file, &["html", "ipynb"]),
            Purpose::Csv(_) => Chooser::to_save("Save as CSV", &file, &["csv"]),
            Purpose::Content(content) => Chooser::to_save("Save the output", &file, content.extensions()),
        };
        self.open_dialog(Dialog::Chooser(chooser, purpose));
    }

    pub(super) fn use_path(&mut self, purpose: Purpose, path: PathBuf) {
        self.ctx.request_repaint();
        match purpose {
            Purpose::Open | Purpose::ReadData if self.read_data(&path) => {}
            Purpose::Open => self.leave_for(Destination::File(path)),
            Purpose::ReadData => self.refuse(&path),
            Purpose::SaveAs => self.save_as(&path),
            Purpose::Export => self.export_notebook(path),
            Purpose::Csv(view) => self.exports.push(Export::Csv(view, Some(path))),
            Purpose::Content(content) => self.write(&path, content.bytes_for(&path)),
        }
    }

    /// A dropped data file gets a cell that reads it, and a dropped notebook opens.
    pub(super) fn take_drops(&mut self, ui: &Ui, commands: &mut Vec<Command>) {
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            let (colours, rect) = (theme::colours(ui), ui.max_rect().shrink(12.0));
            let (fill, stroke) = (colours.page.gamma_multiply(0.9), Stroke::new(2.0, colours.accent));
            ui.painter().rect(rect, 12, fill, stroke, StrokeKind::Inside);
            let text = "Drop a CSV or JSON file to read it, or a notebook to open it";
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, text, fonts::bold(17.0), colours.accent);
        }
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            if burin_languages::for_file(file.path()).is_some() {
                commands.push(Command::Go(Destination::File(file.path().into())));
            } else if !self.read_data(file.path()) {
                self.refuse(file.path());
            }
        }
    }

    /// Adds a cell that reads a file, if the language can, and gives whether it did.
    fn read_data(&mut self, file: &Path) -> bool {
        let file = real_path(file);
        // A file beside the notebook is named from there, so that the two can be moved together.
        let nearby = self.book.path().and_then(|it| file.strip_prefix(it.parent()?).ok());
        let named = nearby.map_or(file.clone(), |it| Path::new(".").join(it));
        self.book.hosted.language.code_to_read(&named).map(|code| self.book.add_code(&code)).is_some()
    }

    fn refuse(&mut self, file: &Path) {
        let language = self.book.hosted.records.title;
        self.complain(format!("{} isn't a CSV or JSON file that {language} can read.", file.display()));
    }

    fn go(&mut self, destination: Destination) {
        match destination {
            Destination::New(name) => {
                let hosted = name.and_then(|name| burin_languages::choose(Some(name), None).ok());
                self.replace(Ok(Book::empty(&self.ctx, &self.places, hosted.unwrap_or(self.book.hosted))));
            }
            Destination::File(file) if !file.exists() => self.complain(format!("{} doesn't exist.", file.display())),
            Destination::File(file) => self.open(&file, None),
            Destination::Recovered(file) => self.replace(Book::recover(&self.ctx, &self.places, &file)),
            Destination::Quit => {
                self.book.abandon();
                self.is_quitting = true;
                self.ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn open(&mut self, file: &Path, language: Option<&'static Hosted>) {
        let hosted = language.or_else(|| burin_languages::for_file(file)).unwrap_or(self.book.hosted);
        self.replace(Book::open(&self.ctx, &self.places, hosted, file));
    }

    fn replace(&mut self, book: Result<Book, String>) {
        let book = match book {
            Ok(book) => book,
            Err(why) => return self.complain(why),
        };
        if !std::ptr::eq(book.hosted, self.book.hosted) {
            self.help = Help::new(book.hosted);
        }
        std::mem::replace(&mut self.book, book).abandon();
        (self.list, self.exports, self.stepper) = (List::default(), Vec::new(), None);
        self.learn = None;
        self.banners.retain(|it| !it.choices.is_empty());
        if self.book.has_edits() {
            self.banners.push(Message::new(Tone::Note, "Edits that were never saved have been recovered.".into()));
        }
        self.remember_file();
    }

    fn save_as(&mut self, path: &Path) {
        match self.book.save_as(path) {
            Ok(()) => {
                self.banners.retain(|it| !it.choices.is_empty());
                self.say(format!("Saved {}", self.book.name()));
                self.remember_file();
                self.go_on();
            }
            Err(why) => {
                self.leaving_for = None;
                self.complain(why);
            }
        }
    }

    fn remember_file(&mut self) {
        let is_news = |path: &&Path| path.exists() && self.preferences.recent.first().is_none_or(|it| it != path);
        if let Some(path) = self.book.path().filter(is_news).map(Path::to_owned) {
            self.prefer(|it| it.remember(&path));
        }
    }
}
