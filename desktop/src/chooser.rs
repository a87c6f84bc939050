//! Choosing a file, by typing its path or from a list. The system's dialog is only a button away, because on a desktop
//! without a portal it answers nothing and says nothing.

use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{Button, Context, Frame, Id, Key, Label, Modal, RichText, ScrollArea, Sides, TextEdit, Ui, vec2};

use crate::app::Outcome;
use crate::icons::{self, Icon};
use crate::theme;

pub struct Chooser {
    title: &'static str,
    /// Those of the files to list. When saving, a name with none gets the first.
    extensions: Vec<&'static str>,
    is_saving: bool,
    /// What a relative path starts from.
    folder: PathBuf,
    typed: String,
    /// The folder that is listed, and what is in it: whether each is a file, and its name.
    listed: Option<(PathBuf, Vec<(bool, String)>)>,
    /// Whether the field must take the focus, with its text selected.
    is_fresh: bool,
    /// The file that the user has been told would be replaced.
    warned_of: Option<PathBuf>,
    system_dialog: Option<Receiver<Option<PathBuf>>>,
    advice: &'static str,
}

impl Chooser {
    /// It starts in the folder of `near`.
    pub fn to_open(title: &'static str, near: &Path, extensions: &[&'static str]) -> Self {
        Self {
            title,
            extensions: extensions.into(),
            is_saving: false,
            folder: near.parent().unwrap_or(near).into(),
            typed: String::new(),
            listed: None,
            is_fresh: true,
            warned_of: None,
            system_dialog: None,
            advice: "Choose a file, or type its path.",
        }
    }

    /// It suggests a name like that of `near`.
    pub fn to_save(title: &'static str, near: &Path, extensions: &[&'static str]) -> Self {
        let typed = near.with_extension(extensions[0]).file_name().unwrap_or_default().to_string_lossy().into();
        Self {
            is_saving: true,
            typed,
            advice: "Type a name, or a whole path.",
            ..Self::to_open(title, near, extensions)
        }
    }

    pub fn show(&mut self, ctx: &Context) -> Outcome<PathBuf> {
        if let Some(Ok(answer)) = self.system_dialog.as_ref().map(Receiver::try_recv) {
            (self.system_dialog, self.advice) = (None, "The system's dialog gave no file. You can type a path here.");
            if let Some(path) = answer {
                return Outcome::Chosen(path);
            }
        }
        let modal = Modal::new(Id::unique("chooser")).frame(Frame::window(&ctx.global_style()));
        let modal = modal.show(ctx, |ui| self.contents(ui));
        if modal.should_close() { Outcome::Cancelled } else { modal.inner }
    }

    fn contents(&mut self, ui: &mut Ui) -> Outcome<PathBuf> {
        ui.set_width(540.0);
        ui.heading(self.title);
        ui.add(Label::new(RichText::new(self.folder.display().to_string()).weak()).truncate());
        let mut is_confirmed = self.list(ui);
        is_confirmed |= self.field(ui);

        let path = self.path();
        let would_replace = self.warned_of.as_ref() == Some(&path);
        if would_replace {
            ui.colored_label(theme::colours(ui).warning, "That file exists. Press Enter again to replace it.");
        } else {
            ui.weak(self.advice);
        }
        ui.add_space(6.0);
        let verb = if would_replace { "Replace" } else { ["Open", "Save"][usize::from(self.is_saving)] };
        let (browses, (is_pressed, is_cancelled)) = Sides::new().show(
            ui,
            |ui| ui.add_enabled(self.system_dialog.is_none(), Button::new("Browse…")).clicked(),
            |ui| (ui.add(theme::main_button(ui, verb)).clicked(), ui.button("Cancel").clicked()),
        );
        if browses {
            self.browse(ui.ctx());
        }
        if is_cancelled {
            return Outcome::Cancelled;
        }
        if !(is_confirmed || is_pressed) {
            return Outcome::Open;
        }
        ui.ctx().request_repaint();
        if path.is_dir() {
            self.enter(&path);
            self.typed.clear();
        } else if self.is_saving && path.exists() && !would_replace {
            self.warned_of = Some(path);
        } else {
            return Outcome::Chosen(path);
        }
        Outcome::Open
    }

    /// Gives whether Enter was pressed in it.
    fn field(&mut self, ui: &mut Ui) -> bool {
        let id = Id::unique("chooser's path");
        if std::mem::take(&mut self.is_fresh) || ui.memory(|memory| memory.focused().is_none()) {
            let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.typed.chars().count()));
            state.cursor.set_char_range(Some(all));
            TextEdit::store_state(ui.ctx(), id, state);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        let field = TextEdit::singleline(&mut self.typed).id(id).return_key(None).margin(vec2(10.0, 7.0));
        let field = ui.add(field.desired_width(f32::INFINITY)).accessible_name("File name");
        field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Lists the folder that the typed path is in, and gives whether a file was picked to open.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let (before, name) = self.typed.split_at(self.typed.rfind(is_separator).map_or(0, |at| at + 1));
        let (folder, name) = (self.resolve(before), name.to_owned());
        let listed = self.listed.take().filter(|(listed, _)| *listed == folder);
        let (folder, entries) = listed.unwrap_or_else(|| (folder.clone(), self.read(&folder)));
        let start = if self.is_saving { String::new() } else { name.to_lowercase() };
        let shown: Vec<_> = entries.iter().filter(|(_, it)| it.to_lowercase().starts_with(&start)).collect();
        let mut picked = None;
        let height = (ui.ctx().content_rect().height() - 260.0).clamp(60.0, 260.0);
        Frame::new().stroke(ui.visuals().window_stroke).corner_radius(theme::ROUNDING).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical().id_salt(&folder).max_height(height).min_scrolled_height(height);
            area.auto_shrink(false).show_rows(ui, ui.spacing().interact_size.y + 2.0, shown.len(), |ui, rows| {
                for (is_file, name) in shown[rows].iter().copied() {
                    let icon = if *is_file { Icon::File } else { Icon::Folder };
                    if icons::button(ui, Some(icon), name, name, None).clicked() {
                        picked = Some((*is_file, name.clone()));
                    }
                }
            });
        });
        match &picked {
            Some((true, file)) => {
                self.enter(&folder);
                self.typed = file.clone();
            }
            Some((false, inner)) => {
                self.enter(&folder.join(inner));
                self.typed = if self.is_saving { name } else { String::new() };
            }
            None => {}
        }
        self.listed = Some((folder, entries));
        picked.is_some_and(|(is_file, _)| is_file && !self.is_saving)
    }

    fn read(&self, folder: &Path) -> Vec<(bool, String)> {
        let is_wanted = |path: &Path| {
            path.extension().is_some_and(|own| self.extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
        };
        let entry = |entry: fs::DirEntry| {
            let (name, is_file) = (entry.file_name().into_string().ok()?, !entry.path().is_dir());
            (!name.starts_with('.') && (!is_file || is_wanted(&entry.path()))).then_some((is_file, name))
        };
        let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(entry).collect();
        entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        folder.parent().map(|_| (false, "..".into())).into_iter().chain(entries).collect()
    }

    fn enter(&mut self, folder: &Path) {
        (self.folder, self.is_fresh) = (crate::book::real_path(folder), true);
    }

    fn path(&self) -> PathBuf {
        let path = self.resolve(&self.typed);
        let lacks_extension = self.is_saving && path.extension().is_none() && !path.is_dir();
        if lacks_extension { path.with_extension(self.extensions[0]) } else { path }
    }

    fn resolve(&self, typed: &str) -> PathBuf {
        let in_home = typed.strip_prefix(&format!("~{MAIN_SEPARATOR}")).zip(dirs::home_dir());
        in_home.map_or_else(|| self.folder.join(typed), |(rest, home)| home.join(rest))
    }

    fn browse(&mut self, ctx: &Context) {
        let dialog = rfd::FileDialog::new().set_title(self.title).set_directory(&self.folder);
        let dialog = dialog.add_filter(self.extensions.join(", "), &self.extensions).set_file_name(&self.typed);
        let ((sender, receiver), is_saving, ctx) = (mpsc::channel(), self.is_saving, ctx.clone());
        self.system_dialog = Some(receiver);
        thread::spawn(move || {
            _ = sender.send(if is_saving { dialog.save_file() } else { dialog.pick_file() });
            ctx.request_repaint();
        });
    }
}
