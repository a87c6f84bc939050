//! The notebook's file: opening it, saving it, noticing that another program changed it, and recovering edits to it.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use burin_languages::Hosted;
use eframe::egui::Context;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Book, waker};
use crate::Places;
use crate::recovery::{self, Edits, Recovery};

/// The largest file that opens, in bytes.
const MAX_SIZE: u64 = 16 << 20;

/// How long a file must be left alone before it is read, since another program may write it in several steps.
const QUIET: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct OnDisk {
    pub path: Option<PathBuf>,
    /// What the file held when it was last read or written. One that doesn't exist holds nothing.
    seen: Vec<u8>,
    /// Whether it has changed since, and the user has yet to choose between that and the edits.
    is_in_conflict: bool,
    watch: Option<(RecommendedWatcher, Receiver<Instant>)>,
    last_touched: Option<Instant>,
}

impl Book {
    /// Opens a file, with any edits to it that were never saved. One that doesn't exist is made by the first save.
    pub fn open(ctx: &Context, places: &Places, hosted: &'static Hosted, path: &Path) -> Result<Self, String> {
        let path = real_path(path);
        let is_of_it = |edits: &Edits| edits.path.as_deref() == Some(&path.to_string_lossy());
        match recovery::orphans(&places.recovery()).into_iter().find(|it| it.1.as_ref().is_ok_and(is_of_it)) {
            Some((file, _)) => Self::recover(ctx, places, &file),
            None => {
                let text = read_text(&path)?;
                let recovery = Recovery::new(&places.recovery(), waker(ctx));
                Ok(Self::new(ctx, places, hosted, OnDisk::new(ctx, Some(path), &text), &text, recovery))
            }
        }
    }

    /// Opens the notebook that a recovery file holds.
    pub fn recover(ctx: &Context, places: &Places, file: &Path) -> Result<Self, String> {
        let (recovery, edits) = Recovery::adopt(file, waker(ctx))?;
        let hosted = burin_languages::choose(Some(&edits.language), None)?;
        let disk = OnDisk::new(ctx, edits.path.map(PathBuf::from), &edits.base);
        let mut book = Self::new(ctx, places, hosted, disk, &edits.text, recovery);
        book.look_at_disk();
        Ok(book)
    }

    pub fn has_edits(&self) -> bool {
        self.text.as_bytes() != self.disk.seen
    }

    pub fn is_in_conflict(&self) -> bool {
        self.disk.is_in_conflict
    }

    pub fn save_as(&mut self, path: &Path) -> Result<(), String> {
        let path = real_path(path);
        let is_saved = self.path() == Some(&path) && fs::read(&path).is_ok_and(|it| it == self.text.as_bytes());
        if !is_saved {
            let fail = |fault| format!("{} wasn't saved: {fault}. Your text is still here.", path.display());
            burin_languages::save(&path, self.text.as_bytes()).map_err(fail)?;
        }
        if self.path() != Some(&path) {
            self.notebook.set_path(Some(&path));
            self.editors.set_path(Some(&path));
        }
        self.disk = OnDisk::new(&self.ctx, Some(path), &self.text);
        self.protect();
        Ok(())
    }

    /// Follows changes to the file, and gives whether it was reloaded.
    pub fn watch(&mut self) -> bool {
        let disk = &mut self.disk;
        disk.last_touched = disk.watch.as_ref().and_then(|(_, times)| times.try_iter().last()).or(disk.last_touched);
        let Some(touched) = disk.last_touched else { return false };
        if let Some(left) = QUIET.checked_sub(touched.elapsed()) {
            self.ctx.request_repaint_after(left);
            return false;
        }
        disk.last_touched = None;
        self.look_at_disk()
    }

    /// Reloads a file that has changed, unless there are edits to lose, and gives whether it did.
    pub fn look_at_disk(&mut self) -> bool {
        let Some(path) = self.path() else { return false };
        let (is_changed, is_gone) = match read(path) {
            Ok(bytes) if bytes == self.text.as_bytes() => {
                self.disk.seen = bytes;
                (false, false)
            }
            Ok(bytes) => (bytes != self.disk.seen, false),
            // If it can't be read for another reason, saving will say why.
            Err(fault) => (fault.kind() == ErrorKind::FileTooLarge, fault.kind() == ErrorKind::NotFound),
        };
        if is_gone {
            self.disk.seen.clear();
        }
        let is_reloaded = is_changed && !self.has_edits() && self.take_theirs().is_ok();
        self.disk.is_in_conflict = is_changed && !is_reloaded;
        self.protect();
        is_reloaded
    }

    /// Replaces the text with the file's. That can be undone.
    pub fn take_theirs(&mut self) -> Result<(), String> {
        let text = self.path().map_or(Ok(String::new()), read_text)?;
        (self.disk.seen, self.disk.is_in_conflict, self.spare) = (text.clone().into(), false, None);
        self.edit(|document| document.reload(&text));
        self.note_change(0);
        Ok(())
    }

    /// Lets the next save replace what another program wrote.
    pub fn keep_mine(&mut self) {
        self.disk.seen = self.path().and_then(|path| read(path).ok()).unwrap_or_default();
        self.disk.is_in_conflict = false;
        self.protect();
    }

    /// Gives up any unsaved edits.
    pub fn abandon(&self) {
        self.recovery.keep(None);
    }

    pub fn take_fault(&self) -> Option<String> {
        self.recovery.take_fault()
    }

    /// Brings the recovery file up to date.
    pub(super) fn protect(&self) {
        self.recovery.keep(self.has_edits().then(|| Edits {
            path: self.path().map(|path| path.to_string_lossy().into()),
            language: self.hosted.records.name.into(),
            base: String::from_utf8_lossy(&self.disk.seen).into(),
            text: self.text.clone(),
        }));
    }
}

impl OnDisk {
    fn new(ctx: &Context, path: Option<PathBuf>, seen: &str) -> Self {
        // Without a watch, a change is still noticed when the window gets the focus, and before a save.
        let watch = path.as_ref().and_then(|path| watch(path.clone(), waker(ctx)).ok());
        Self { path, seen: seen.into(), watch, ..Self::default() }
    }
}

/// Sends the time of each change. It is the folder that is watched, because saving often replaces a file.
fn watch(file: PathBuf, wake: impl Fn() + Send + 'static) -> notify::Result<(RecommendedWatcher, Receiver<Instant>)> {
    let ((sender, times), folder) = (mpsc::channel(), file.parent().unwrap_or(&file).to_owned());
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.contains(&file)) {
            _ = sender.send(Instant::now());
            wake();
        }
    })?;
    watcher.watch(&folder, RecursiveMode::NonRecursive)?;
    Ok((watcher, times))
}

/// One spelling for a file, whether or not it exists yet.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let in_real_folder = || Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?));
    fs::canonicalize(&path).ok().or_else(in_real_folder).unwrap_or(path)
}

fn read_text(path: &Path) -> Result<String, String> {
    let bytes = read(path).or_else(|fault| if fault.kind() == ErrorKind::NotFound { Ok(vec![]) } else { Err(fault) });
    burin_eval_core::decode(&path.display().to_string(), bytes).map_err(|error| match &error.hint {
        Some(hint) => format!("{}: {hint}", error.message),
        None => error.message.clone(),
    })
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        it if !it.is_file() => Err(io::Error::other("it isn't an ordinary file")),
        it if it.len() > MAX_SIZE => {
            Err(io::Error::new(ErrorKind::FileTooLarge, format!("a notebook can be at most {} MiB", MAX_SIZE >> 20)))
        }
        _ => fs::read(path),
    }
}
