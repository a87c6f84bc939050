//! Keeps unsaved edits in a file of their own, so that they outlive the process.
//!
//! A window holds a lock beside its recovery file, which the system releases however the process ends. A file whose
//! lock is free is therefore an *orphan*, and the next window takes it over.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

/// How long edits gather before they are written.
const DELAY: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
pub struct Edits {
    pub path: Option<String>,
    pub language: String,
    /// What the notebook's own file held, so that a change to it can be noticed.
    pub base: String,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u64,
    #[serde(flatten)]
    content: T,
}

/// One notebook's recovery file, which a thread writes.
pub struct Recovery {
    writer: Option<(Sender<Option<Edits>>, JoinHandle<()>)>,
    faults: Receiver<String>,
}

/// A recovery file that no window holds, with its edits or why they can't be read.
pub type Orphan = (PathBuf, Result<Edits, String>);

struct Slot {
    file: PathBuf,
    lock: Option<Lock>,
}

struct Lock(File);

impl Recovery {
    /// Nothing is written until there are edits. `wake` is called when there is a fault to take.
    pub fn new(folder: &Path, wake: impl Fn() + Send + 'static) -> Self {
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let file = folder.join(format!("{}-{}.json", now.as_nanos(), std::process::id()));
        Self::start(Slot { file, lock: None }, wake)
    }

    /// Takes over an orphan.
    pub fn adopt(file: &Path, wake: impl Fn() + Send + 'static) -> Result<(Self, Edits), String> {
        let lock = Lock::take(file).map_err(|_| "Another window has those edits open.")?;
        let edits = read(file)?;
        Ok((Self::start(Slot { file: file.into(), lock: Some(lock) }, wake), edits))
    }

    /// With no edits to keep, the file is removed.
    pub fn keep(&self, edits: Option<Edits>) {
        if let Some((sender, _)) = &self.writer {
            _ = sender.send(edits);
        }
    }

    pub fn take_fault(&self) -> Option<String> {
        self.faults.try_recv().ok()
    }

    fn start(mut slot: Slot, wake: impl Fn() + Send + 'static) -> Self {
        let ((sender, updates), (report, faults)) = (mpsc::channel(), mpsc::channel());
        let thread = thread::spawn(move || {
            let mut was_working = true;
            while let Ok(first) = updates.recv() {
                let outcome = slot.store(latest(first, &updates));
                if let (Err(fault), true) = (&outcome, was_working) {
                    let place = slot.file.display();
                    _ = report.send(format!("Unsaved edits won't survive a crash: {place} can't be written: {fault}"));
                    wake();
                }
                was_working = outcome.is_ok();
            }
        });
        Self { writer: Some((sender, thread)), faults }
    }
}

impl Drop for Recovery {
    /// Finishes writing. The file stays unless it was told that there are no edits, so a panic loses nothing.
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

/// The orphans in a folder, latest first.
pub fn orphans(folder: &Path) -> Vec<Orphan> {
    let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = files.filter(|file| file.extension().is_some_and(|it| it == "json")).collect();
    files.retain(|file| Lock::take(file).is_ok());
    files.sort_by_cached_key(|file| fs::metadata(file).and_then(|it| it.modified()).ok());
    files.into_iter().rev().map(|file| (file.clone(), read(&file))).collect()
}

/// Removes an orphan, unless a window has taken it over.
pub fn delete(file: &Path) -> io::Result<()> {
    Slot { file: file.into(), lock: Some(Lock::take(file)?) }.store(None)
}

fn read(file: &Path) -> Result<Edits, String> {
    let parse = || -> Result<Edits, Box<dyn std::error::Error>> {
        let Versioned::<serde_json::Value> { version, content } = serde_json::from_slice(&fs::read(file)?)?;
        if version != VERSION {
            return Err(format!("its format is version {version}, and this Burin reads version {VERSION}").into());
        }
        Ok(serde_json::from_value(content)?)
    };
    parse().map_err(|fault| format!("The unsaved edits in {} can't be read: {fault}", file.display()))
}

/// The last update that comes within the delay. Removal doesn't wait, since the edits are saved or unwanted.
fn latest(mut update: Option<Edits>, updates: &Receiver<Option<Edits>>) -> Option<Edits> {
    let deadline = Instant::now() + DELAY;
    while update.is_some() {
        match updates.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(next) => update = next,
            Err(_) => break,
        }
    }
    update
}

impl Slot {
    fn store(&mut self, edits: Option<Edits>) -> io::Result<()> {
        let Some(content) = edits else {
            if let Some(_lock) = self.lock.take() {
                _ = fs::remove_file(&self.file);
                _ = fs::remove_file(self.file.with_extension("lock"));
            }
            return Ok(());
        };
        let mut folder = DirBuilder::new();
        // The notebook's own file may be private.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(self.file.parent().unwrap_or(&self.file))?;
        if self.lock.is_none() {
            self.lock = Some(Lock::take(&self.file)?);
        }
        burin_languages::save(&self.file, &serde_json::to_vec(&Versioned { version: VERSION, content })?)
    }
}

impl Lock {
    /// It is on another file, because each save replaces the recovery file.
    fn take(file: &Path) -> io::Result<Self> {
        let lock = File::create(file.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self(lock))
    }
}

impl Drop for Lock {
    /// Closing isn't enough, since a child that is just starting shares the lock.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}
