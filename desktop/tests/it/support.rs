//! A window with no display, and a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use burin_cells::Status;
use burin_notebook::{App, Places};
use eframe::egui::{self, Event, Key, Modifiers, Role, ViewportCommand};
use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use tempfile::TempDir;

pub const FILE: &str = "notes.bpl";
pub const NONE: Modifiers = Modifiers::NONE;
pub const SHIFT: Modifiers = Modifiers::SHIFT;
pub const CTRL: Modifiers = Modifiers::COMMAND;

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Window {
    pub harness: Harness<'static, App>,
    pub folder: Rc<TempDir>,
    /// What it has asked of the system.
    pub requests: Vec<ViewportCommand>,
    pub clipboard: String,
}

impl Window {
    /// Opens a file that holds this text.
    pub fn on(text: &str) -> Self {
        let folder = Rc::new(TempDir::new().unwrap());
        fs::write(folder.path().join(FILE), text).unwrap();
        Self::start(&folder, Some(FILE))
    }

    /// Opens a notebook with these code cells.
    pub fn with_cells(cells: &[&str]) -> Self {
        Self::on(&cells.iter().map(|code| format!("⍝ %%\n{code}\n")).collect::<String>())
    }

    pub fn unnamed() -> Self {
        Self::start(&Rc::new(TempDir::new().unwrap()), None)
    }

    pub fn start(folder: &Rc<TempDir>, file: Option<&str>) -> Self {
        let program = std::env::var_os("CARGO_BIN_EXE_burin-notebook").expect("Cargo names the binary").into();
        let places = Places { program, data: folder.path().join("data") };
        let file = file.map(|file| folder.path().join(file));
        let builder = Harness::builder().with_size([1100.0, 900.0]).with_step_dt(0.05).with_max_steps(1000);
        // Hanzi come from the machine's own fonts, and it may have none.
        let harness =
            builder.allow_missing_glyphs().build_eframe(|it| App::new(&it.egui_ctx, places, None, file.as_deref()));
        let mut window = Self { harness, folder: folder.clone(), requests: Vec::new(), clipboard: String::new() };
        window.settle();
        window
    }

    /// Ends it with no chance to ask about edits, and starts another.
    pub fn crash_and_start(self, file: Option<&str>) -> Self {
        drop(self.harness);
        Self::start(&self.folder, file)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn texts(&self) -> Vec<String> {
        self.harness.state().notebook().document().cells().iter().map(|cell| cell.text.to_string()).collect()
    }

    pub fn statuses(&self) -> Vec<Status> {
        let notebook = self.harness.state().notebook();
        notebook.document().cells().iter().map(|cell| notebook.status(cell.id)).collect()
    }

    /// Gives it events, all in one frame.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.harness.input_mut().events.extend(events);
        self.settle()
    }

    pub fn write(&mut self, text: &str) -> &mut Self {
        self.send([Event::Text(text.into())])
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.send(stroke(modifiers, key))
    }

    /// Presses keys with no modifier, one after another.
    pub fn keys(&mut self, keys: &[Key]) -> &mut Self {
        keys.iter().for_each(|&key| _ = self.press(NONE, key));
        self
    }

    /// Chooses a command in the palette.
    pub fn command(&mut self, query: &str) -> &mut Self {
        self.press(CTRL | SHIFT, Key::P).write(query).keys(&[Key::Enter])
    }

    pub fn run_all(&mut self) -> &mut Self {
        self.press(CTRL | SHIFT, Key::Enter).finish()
    }

    /// Answers a dialog that asks for a file.
    pub fn choose(&mut self, name: &str) -> &mut Self {
        let path = self.path(name);
        self.write(path.to_str().unwrap()).keys(&[Key::Enter])
    }

    /// Clicks the last widget with a label, once there is one.
    pub fn click(&mut self, label: &str) -> &mut Self {
        self.wait_for(label);
        let at = self.node(label).rect().center();
        self.send([Event::PointerMoved(at)]).send([button(at, true)]).send([button(at, false)])
    }

    pub fn node<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.harness.query_all_by_label(label).last().unwrap_or_else(|| panic!("nothing is called {label}"))
    }

    pub fn drop_file(&mut self, file: &Path) -> &mut Self {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(file.into())));
        self.settle()
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// The labels of everything with a role.
    pub fn all(&self, role: Role) -> Vec<String> {
        self.harness.query_all_by_role(role).filter_map(|node| node.accesskit_node().label()).collect()
    }

    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(text, |window| window.shows(text))
    }

    /// Waits until no cell is running.
    pub fn finish(&mut self) -> &mut Self {
        self.wait_until("the end of the run", |window| window.harness.state().notebook().progress().is_none())
    }

    pub fn wait_until(&mut self, what: &str, is_done: impl Fn(&Self) -> bool) -> &mut Self {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "waited in vain for {what}: {:#?}", self.harness.root());
            std::thread::sleep(Duration::from_millis(10));
            self.step();
        }
        self.settle()
    }

    /// Runs frames until it stops asking for them, or for a while, and checks that every input has a name.
    fn settle(&mut self) -> &mut Self {
        for _ in 0..30 {
            if !self.step() {
                break;
            }
        }
        self.harness.check_accessibility();
        self
    }

    /// Gives whether it wants another frame at once.
    fn step(&mut self) -> bool {
        self.harness.step();
        let output = self.harness.output();
        for command in &output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard = text.clone();
            }
        }
        let viewport = &output.viewport_output[&egui::ViewportId::ROOT];
        self.requests.extend(viewport.commands.iter().cloned());
        viewport.repaint_delay.is_zero()
    }
}

pub fn stroke(modifiers: Modifiers, key: Key) -> [Event; 4] {
    let key = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    [Event::ModifiersChanged(modifiers), key(true), key(false), Event::ModifiersChanged(NONE)]
}

pub fn button(pos: egui::Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed, modifiers: NONE }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        fs::read(&self.0).map_err(|fault| fault.to_string())
    }
}
