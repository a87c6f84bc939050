//! The window: what it holds, and what happens in a frame.

mod bars;
mod exports;
mod files;
mod messages;
mod perform;
mod teaching;

use std::path::{Path, PathBuf};

use burin_cells::{Cell, CellId, Notebook};
use burin_languages::Hosted;
use eframe::egui::{CentralPanel, Context, Event, Frame, Key, Margin, Panel, Popup, Ui, ViewportCommand, Visuals};
use exports::Export;
use files::Purpose;
use messages::Message;

use crate::book::Book;
use crate::chooser::Chooser;
use crate::commands::{self, Command, Destination};
use crate::help::Help;
use crate::keyboard::Keyboard;
use crate::learn::Learn;
use crate::list::List;
use crate::palette::Palette;
use crate::preferences::{Preferences, Side};
use crate::steps::Stepper;
use crate::{names, theme};

pub struct App {
    ctx: Context,
    places: Places,
    preferences: Preferences,
    book: Book,
    list: List,
    help: Help,
    stepper: Option<Stepper>,
    /// The lessons, while they are in place of the notebook.
    learn: Option<Learn>,
    keyboard: Keyboard,
    /// The cell that was last cut or copied.
    clipboard: Option<Cell>,
    dialog: Option<Dialog>,
    /// Messages above the cells, which stay until they are dealt with.
    banners: Vec<Message>,
    /// What the status bar says of the last command.
    remark: Option<String>,
    /// Where to go once the edits are saved or given up.
    leaving_for: Option<Destination>,
    exports: Vec<Export>,
    /// The cell to give the cursor back to after a button, a menu or a dialog has been used.
    typing_in: Option<CellId>,
    title: String,
    is_quitting: bool,
}

/// Where the things are that the window needs.
pub struct Places {
    /// The program that runs cells: this one.
    pub program: PathBuf,
    /// The folder for preferences and unsaved edits.
    pub data: PathBuf,
}

enum Dialog {
    Palette(Palette),
    Chooser(Chooser, Purpose),
    Question(Message),
}

/// How a dialog ended a frame.
pub enum Outcome<T> {
    Open,
    Cancelled,
    Chosen(T),
}

impl Places {
    pub(crate) fn recovery(&self) -> PathBuf {
        self.data.join("recovery")
    }
}

impl App {
    /// `language` overrides that of the file's extension.
    pub fn new(ctx: &Context, places: Places, language: Option<&'static Hosted>, file: Option<&Path>) -> Self {
        theme::install(ctx);
        ctx.options_mut(|options| (options.zoom_with_keyboard, options.quit_shortcuts) = (false, Vec::new()));
        let preferences = Preferences::load(&places.data);
        preferences.apply(ctx);
        let hosted = language.unwrap_or(&burin_languages::ALL[0]);
        let mut app = Self {
            ctx: ctx.clone(),
            book: Book::empty(ctx, &places, hosted),
            places,
            preferences,
            list: List::default(),
            help: Help::new(hosted),
            stepper: None,
            learn: None,
            keyboard: Keyboard::default(),
            clipboard: None,
            dialog: None,
            banners: Vec::new(),
            remark: None,
            leaving_for: None,
            exports: Vec::new(),
            typing_in: None,
            title: String::new(),
            is_quitting: false,
        };
        app.start(language, file);
        app
    }

    pub fn notebook(&self) -> &Notebook {
        &self.book.notebook
    }

    /// Does one frame's work.
    pub fn show(&mut self, ui: &mut Ui) {
        let mut commands = Vec::from_iter(self.keyboard.read(ui.ctx(), self.dialog.is_some()));
        let escapes_a_menu = Popup::is_any_open(ui.ctx()) && ui.input(|input| input.key_pressed(Key::Escape));
        self.editors().shows_names = self.preferences.glyph_names;
        match &mut self.learn {
            Some(learn) => learn.page.sync(),
            None => self.book.editors.sync(self.book.notebook.document()),
        }

        self.bars(ui, &mut commands);
        self.side_panel(ui, &mut commands);
        self.banners(ui, &mut commands);
        let colours = theme::colours(ui);
        let bar = Frame::new().fill(colours.panel).inner_margin(Margin::symmetric(12, 5));
        if self.editors().is_finding() {
            Panel::top("find").frame(bar).show(ui, |ui| self.editors().find_bar(ui));
        }
        if let Some(learn) = self.learn.as_mut().filter(|it| it.page.is_stepping()) {
            learn.page.steps_panel(ui);
        } else if self.stepper.is_some() && self.learn.is_none() {
            self.steps_panel(ui);
        } else if self.preferences.tree_strip {
            Panel::bottom("tree").frame(bar).show(ui, |ui| self.editors().strip(ui));
        }
        CentralPanel::no_frame().frame(Frame::new().fill(colours.page)).show(ui, |ui| {
            match &mut self.learn {
                Some(learn) => commands.extend(learn.show(ui).then_some(Command::Learn)),
                None => self.list.show(ui, &mut self.book, &self.preferences.recent, &mut commands),
            }
            self.take_drops(ui, &mut commands);
        });
        let has_closed_a_dialog = self.dialog(&mut commands);

        // A command sees all that was typed before it.
        if commands.iter().any(|it| !matches!(it, Command::Undo | Command::Redo)) {
            self.editors().finish_typing();
        }
        if let Some(topic) = self.learn.as_mut().and_then(|it| it.page.take_typing()).or(self.book.take_typing()) {
            self.help.open(&topic);
            self.prefer(|it| it.side = Some(Side::Help));
        }
        self.keep_the_cursor(has_closed_a_dialog || escapes_a_menu || !commands.is_empty());
        commands.into_iter().for_each(|command| self.perform(command));
        self.send_exports();
        self.book.pump();
        self.set_title();
    }

    /// What must go on even while the window is hidden.
    pub fn tend(&mut self) {
        self.book.pump();
        let has_come_back = self.ctx.input(|input| input.events.contains(&Event::WindowFocused(true)));
        if self.book.watch() || (has_come_back && self.book.look_at_disk()) {
            self.remark = Some("Reloaded, since the file changed on disk".into());
        }
        if let Some(fault) = self.book.take_fault() {
            self.complain(fault);
        }
        if self.ctx.input(|input| input.viewport().close_requested()) && !self.is_quitting {
            self.book.take_typing();
            if self.book.has_edits() {
                self.ctx.send_viewport_cmd(ViewportCommand::CancelClose);
                self.ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
                self.perform(Command::Go(Destination::Quit));
            }
        }
    }

    fn side_panel(&mut self, ui: &mut Ui, commands: &mut Vec<Command>) {
        // The names are the notebook's, and a lesson has others.
        let Some(side) = self.preferences.side.filter(|&it| it != Side::Names || self.learn.is_none()) else { return };
        let frame = Frame::new().fill(theme::colours(ui).panel).inner_margin(12);
        let (name, width) = if side == Side::Help { ("help", 380.0) } else { ("names", 240.0) };
        let widths = 180.0..=(ui.available_width() / 2.0).max(180.0);
        Panel::right(name).frame(frame).default_size(width).size_range(widths).show(ui, |ui| {
            ui.take_available_space();
            match side {
                Side::Names => names::show(ui, &self.book, commands),
                Side::Help => {
                    if let Some(code) = self.help.show(ui) {
                        self.learn = None;
                        self.book.add_code(&code);
                    }
                }
            }
        });
    }

    /// Shows the open dialog, and gives whether it has closed.
    fn dialog(&mut self, commands: &mut Vec<Command>) -> bool {
        let Some(mut dialog) = self.dialog.take() else { return false };
        let outcome = match &mut dialog {
            Dialog::Palette(palette) => palette.show(&self.ctx, &commands::entries(&self.preferences)),
            Dialog::Question(question) => question.ask(&self.ctx),
            Dialog::Chooser(chooser, purpose) => match chooser.show(&self.ctx) {
                Outcome::Chosen(path) => {
                    self.use_path(purpose.clone(), path);
                    return true;
                }
                Outcome::Open => Outcome::Open,
                Outcome::Cancelled => Outcome::Cancelled,
            },
        };
        match outcome {
            Outcome::Open => self.dialog = Some(dialog),
            Outcome::Cancelled => self.leaving_for = None,
            Outcome::Chosen(command) => commands.push(command),
        }
        self.dialog.is_none()
    }

    /// A button or a request for input takes the focus from a cell, after which letters would be commands. So it is
    /// given back.
    fn keep_the_cursor(&mut self, was_interrupted: bool) {
        let is_in_use = self.dialog.is_some()
            || Popup::is_any_open(&self.ctx)
            || self.ctx.input(|input| input.pointer.any_down())
            || (self.ctx.text_edit_focused() && self.book.notebook.progress().is_some());
        match self.typing_in.filter(|cell| *cell == self.book.selected) {
            Some(cell) if was_interrupted && self.book.editors.focused().is_none() => self.book.resume(cell),
            _ if !is_in_use => self.typing_in = self.book.editors.focused(),
            _ => {}
        }
    }

    fn prefer(&mut self, change: impl Fn(&mut Preferences)) {
        self.preferences.change(&self.places.data, change);
        self.preferences.apply(&self.ctx);
    }

    fn set_title(&mut self) {
        let title = format!("{}{} – Burin", if self.book.has_edits() { "• " } else { "" }, self.book.name());
        if title != self.title {
            self.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

impl eframe::App for App {
    /// It shows between panels where a line isn't a whole number of pixels wide.
    fn clear_color(&self, visuals: &Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn logic(&mut self, _: &Context, _: &mut eframe::Frame) {
        self.tend();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
