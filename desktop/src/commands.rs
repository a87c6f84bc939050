//! Everything that the user can ask for. The menus, the palette, the buttons' tooltips and the keys read one table.

use std::borrow::Cow;
use std::path::PathBuf;

use burin_cells::{CellId, Kind, View};
use eframe::egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Role, TextWrapMode, Ui, WidgetInfo, vec2};

use crate::editor::Action;
use crate::icons::{self, Icon};
use crate::output::Content;
use crate::preferences::{Preferences, Shade, Side};

#[derive(Clone, PartialEq)]
pub enum Command {
    /// Leaves this notebook, asking first if it has unsaved edits.
    Go(Destination),
    Open,
    Save,
    SaveAs,
    ReadData,
    Export,
    /// Saves, though the file has changed on disk.
    Overwrite,
    /// Leaves without saving.
    Discard,
    KeepMine,
    TakeTheirs,
    DeleteRecovery(PathBuf),

    Undo,
    Redo,
    Editor(Action),

    Cell(CellCommand),
    /// Selects a cell, and scrolls to it.
    Show(CellId),
    /// Only gives the cursor back to the cell that had it, as any command does.
    Resume,

    Run(Then),
    StepThrough,
    RunAll,
    RunStale,
    Stop,
    Restart,
    RestartAndRunAll,
    Reruns,

    CopyCsv(View),
    SaveCsv(View),
    SaveContent(Content),

    Palette,
    Learn,
    Panel(Side),
    GlyphBar,
    TreeStrip,
    GlyphNames,
    Theme(Shade),
    /// By this many steps. No steps restores the usual size.
    Zoom(i8),
}

#[derive(Clone, PartialEq)]
pub enum Destination {
    /// In the language with this name, or else in the present one.
    New(Option<&'static str>),
    File(PathBuf),
    /// The notebook in a recovery file.
    Recovered(PathBuf),
    Quit,
}

/// What can be done to the selected cell.
#[derive(Clone, Copy, PartialEq)]
pub enum CellCommand {
    AddAbove,
    AddBelow,
    /// Adds a cell at a position, or else below, and starts typing in it.
    Write(Kind, Option<usize>),
    Delete,
    Cut,
    Copy,
    Paste,
    MoveUp,
    MoveDown,
    MoveTo(usize),
    Split,
    MergeAbove,
    MergeBelow,
    Become(Kind),
    Edit,
    Previous,
    Next,
}

/// Where the cursor goes when a cell is run.
#[derive(Clone, Copy, PartialEq)]
pub enum Then {
    Advance,
    Stay,
    Add,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Menu {
    File,
    Recent,
    Edit,
    Cell,
    Run,
    View,
    /// Only in the palette.
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    Anywhere(Modifiers, Key),
    /// While nothing is being typed in, as in Jupyter's command mode.
    Outside(Modifiers, Key),
    /// Likewise, but pressed twice.
    Twice(Key),
}

#[derive(Clone)]
pub struct Entry {
    pub menu: Menu,
    /// A line separates entries of a menu whose groups differ.
    pub group: u8,
    pub title: Cow<'static, str>,
    pub command: Command,
    keys: &'static [Keys],
}

const NONE: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

#[rustfmt::skip]
static TABLE: &[Entry] = {
    use {CellCommand::*, Command::*, Keys::*};
    &[
        entry(Menu::File, 0, "New notebook", Go(Destination::New(None)), &[Anywhere(CTRL, Key::N)]),
        entry(Menu::File, 1, "Open…", Open, &[Anywhere(CTRL, Key::O)]),
        entry(Menu::File, 1, "Read a CSV or JSON file…", ReadData, &[]),
        entry(Menu::File, 2, "Save", Save, &[Anywhere(CTRL, Key::S), Outside(NONE, Key::S)]),
        entry(Menu::File, 2, "Save as…", SaveAs, &[Anywhere(CTRL_SHIFT, Key::S)]),
        entry(Menu::File, 2, "Export a report…", Export, &[]),
        entry(Menu::File, 3, "Quit", Go(Destination::Quit), &[Anywhere(CTRL, Key::Q)]),

        entry(Menu::Edit, 0, "Undo", Undo, &[Anywhere(CTRL, Key::Z), Outside(NONE, Key::Z)]),
        entry(Menu::Edit, 0, "Redo", Redo, &[Anywhere(CTRL_SHIFT, Key::Z), Anywhere(CTRL, Key::Y), Outside(SHIFT, Key::Z)]),

        entry(Menu::Cell, 0, "Add a cell above", Cell(AddAbove), &[Outside(NONE, Key::A)]),
        entry(Menu::Cell, 0, "Add a cell below", Cell(AddBelow), &[Outside(NONE, Key::B)]),
        entry(Menu::Cell, 0, "Add a Markdown cell below", Cell(Write(Kind::Markdown, None)), &[]),
        entry(Menu::Cell, 1, "Cut cell", Cell(Cut), &[Outside(NONE, Key::X)]),
        entry(Menu::Cell, 1, "Copy cell", Cell(Copy), &[Outside(NONE, Key::C)]),
        entry(Menu::Cell, 1, "Paste cell below", Cell(Paste), &[Outside(NONE, Key::V)]),
        entry(Menu::Cell, 1, "Delete cell", Cell(Delete), &[Twice(Key::D)]),
        entry(Menu::Cell, 2, "Move cell up", Cell(MoveUp), &[Anywhere(CTRL_SHIFT, Key::ArrowUp)]),
        entry(Menu::Cell, 2, "Move cell down", Cell(MoveDown), &[Anywhere(CTRL_SHIFT, Key::ArrowDown)]),
        entry(Menu::Cell, 3, "Split cell at the cursor", Cell(Split), &[Anywhere(CTRL_SHIFT, Key::Minus)]),
        entry(Menu::Cell, 3, "Merge with the cell above", Cell(MergeAbove), &[Outside(CTRL, Key::Backspace)]),
        entry(Menu::Cell, 3, "Merge with the cell below", Cell(MergeBelow), &[Outside(SHIFT, Key::M)]),
        entry(Menu::Cell, 4, "Change to code", Cell(Become(Kind::Code)), &[Outside(NONE, Key::Y)]),
        entry(Menu::Cell, 4, "Change to Markdown", Cell(Become(Kind::Markdown)), &[Outside(NONE, Key::M)]),
        entry(Menu::None, 0, "Write a new code cell", Cell(Write(Kind::Code, None)), &[]),
        entry(Menu::None, 0, "Edit cell", Cell(Edit), &[Outside(NONE, Key::Enter)]),
        entry(Menu::None, 0, "Select the cell above", Cell(Previous), &[Outside(NONE, Key::ArrowUp), Outside(NONE, Key::K)]),
        entry(Menu::None, 0, "Select the cell below", Cell(Next), &[Outside(NONE, Key::ArrowDown), Outside(NONE, Key::J)]),

        entry(Menu::Run, 0, "Run cell and go on", Run(Then::Advance), &[Anywhere(SHIFT, Key::Enter)]),
        entry(Menu::Run, 0, "Run cell", Run(Then::Stay), &[Anywhere(CTRL, Key::Enter)]),
        entry(Menu::Run, 0, "Run cell and add one below", Run(Then::Add), &[Anywhere(Modifiers::ALT, Key::Enter)]),
        entry(Menu::Run, 0, "Step through cell", StepThrough, &[Anywhere(NONE, Key::F10)]),
        entry(Menu::Run, 1, "Run all cells", RunAll, &[Anywhere(CTRL_SHIFT, Key::Enter)]),
        entry(Menu::Run, 1, "Run stale cells", RunStale, &[]),
        entry(Menu::Run, 1, "Rerun stale cells automatically", Reruns, &[]),
        entry(Menu::Run, 2, "Stop", Stop, &[Anywhere(SHIFT, Key::Escape), Twice(Key::I)]),
        entry(Menu::Run, 2, "Restart and clear outputs", Restart, &[Twice(Key::Num0)]),
        entry(Menu::Run, 2, "Restart and run all cells", RestartAndRunAll, &[]),

        entry(Menu::View, 0, "Command palette", Palette, &[
            Anywhere(CTRL_SHIFT, Key::P), Anywhere(CTRL, Key::P), Outside(NONE, Key::P), Outside(NONE, Key::H),
        ]),
        entry(Menu::View, 0, "Learn: lessons and exercises", Learn, &[]),
        entry(Menu::View, 1, "Names panel", Panel(Side::Names), &[Anywhere(CTRL, Key::B)]),
        entry(Menu::View, 1, "Help panel", Panel(Side::Help), &[]),
        entry(Menu::View, 1, "Glyph bar", GlyphBar, &[]),
        entry(Menu::View, 1, "Tree of the statement", TreeStrip, &[]),
        entry(Menu::View, 1, "Names under glyphs", GlyphNames, &[]),
        entry(Menu::View, 2, "Light theme", Theme(Shade::Light), &[]),
        entry(Menu::View, 2, "Dark theme", Theme(Shade::Dark), &[]),
        entry(Menu::View, 2, "The system's theme", Theme(Shade::System), &[]),
        entry(Menu::View, 3, "Zoom in", Zoom(1), &[
            Anywhere(CTRL, Key::Plus), Anywhere(CTRL_SHIFT, Key::Plus), Anywhere(CTRL, Key::Equals),
        ]),
        entry(Menu::View, 3, "Zoom out", Zoom(-1), &[Anywhere(CTRL, Key::Minus)]),
        entry(Menu::View, 3, "Actual size", Zoom(0), &[Anywhere(CTRL, Key::Num0)]),
    ]
};

/// The table, with the entries that come from the editor, the hosted languages and the recent files.
pub fn entries(preferences: &Preferences) -> Vec<Entry> {
    let made = |menu, group, title: String, command| Entry { menu, group, title: title.into(), command, keys: &[] };
    let mut all = TABLE.to_vec();
    for records in burin_languages::ALL.iter().map(|it| it.records).filter(|_| burin_languages::ALL.len() > 1) {
        let title = format!("New {} notebook", records.title);
        all.push(made(Menu::File, 0, title, Command::Go(Destination::New(Some(records.name)))));
    }
    all.extend(Action::ALL.map(|action| made(Menu::Edit, 1, action.title().into(), Command::Editor(action))));
    for path in &preferences.recent {
        all.push(made(Menu::Recent, 0, path.display().to_string(), Command::Go(Destination::File(path.clone()))));
    }
    all.sort_by_key(|entry| (entry.menu as u8, entry.group));
    all
}

/// The command of the first binding that passes a test.
pub fn bound_to(is_pressed: impl Fn(Keys) -> bool) -> Option<Command> {
    TABLE.iter().find(|entry| entry.keys.iter().copied().any(&is_pressed)).map(|entry| entry.command.clone())
}

/// Lists entries in an open menu, and gives the one that is clicked. `is_on` gives the state of a switch.
pub fn menu<'a>(
    ui: &mut Ui,
    entries: impl Iterator<Item = &'a Entry>,
    is_on: impl Fn(&Command) -> Option<bool>,
) -> Option<Command> {
    (ui.spacing_mut().item_spacing.y, ui.spacing_mut().button_padding) = (1.0, vec2(8.0, 4.0));
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    ui.set_min_width(220.0);
    let (mut group, mut chosen) = (None, None);
    for entry in entries {
        if group.replace(entry.group).is_some_and(|it| it != entry.group) {
            ui.separator();
        }
        let state = is_on(&entry.command);
        let mark = if state == Some(true) { "  ✓" } else { "" };
        let button = ui.add(Button::new(&*entry.title).shortcut_text(format!("  {}{mark}", entry.shortcut(ui.ctx()))));
        button
            .widget_info(|| WidgetInfo { selected: state, ..WidgetInfo::labeled(Role::MenuItem, true, &entry.title) });
        chosen = button.clicked().then(|| entry.command.clone()).or(chosen);
    }
    chosen
}

/// The entries of one menu that are in the fixed table.
pub fn entries_of(menu: Menu) -> impl Iterator<Item = &'static Entry> {
    TABLE.iter().filter(move |entry| entry.menu == menu)
}

impl Command {
    /// Shows a button for it, whose name and tooltip come from the table, and gives it if that is clicked.
    pub fn button(self, ui: &mut Ui, icon: Option<Icon>, label: &str, is_on: Option<bool>) -> Option<Self> {
        let entry = self.entry()?;
        let button = icons::button(ui, icon, label, &entry.title, is_on).on_hover_ui(|ui| {
            ui.horizontal(|ui| (ui.label(&*entry.title), ui.weak(entry.shortcut(ui.ctx()))));
        });
        button.clicked().then_some(self)
    }

    /// Its entry, if it has one in the fixed table.
    pub fn entry(&self) -> Option<&'static Entry> {
        TABLE.iter().find(|entry| entry.command == *self)
    }
}

impl Entry {
    /// Its first binding, as a menu shows it.
    pub fn shortcut(&self, ctx: &Context) -> String {
        match (&self.command, self.keys.first()) {
            (Command::Editor(action), _) => ctx.format_shortcut(&action.shortcut()),
            (_, Some(&(Keys::Anywhere(modifiers, key) | Keys::Outside(modifiers, key)))) => {
                ctx.format_shortcut(&KeyboardShortcut::new(modifiers, key))
            }
            (_, Some(Keys::Twice(key))) => format!("{0}, {0}", key.name()),
            (_, None) => String::new(),
        }
    }
}

const fn entry(menu: Menu, group: u8, title: &'static str, command: Command, keys: &'static [Keys]) -> Entry {
    Entry { menu, group, title: Cow::Borrowed(title), command, keys }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_have_the_same_keys() {
        let chord = |keys: &Keys| match *keys {
            Keys::Anywhere(modifiers, key) | Keys::Outside(modifiers, key) => (modifiers, key),
            Keys::Twice(key) => (NONE, key),
        };
        let editors = Action::ALL.map(|action| action.shortcut()).map(|it| (it.modifiers, it.logical_key));
        let all: Vec<_> = TABLE.iter().flat_map(|entry| entry.keys).map(chord).chain(editors).collect();
        for (at, chord) in all.iter().enumerate() {
            assert!(!all[..at].contains(chord), "{chord:?} is bound twice");
        }
    }
}
