//! Reads the files that aren't open, and notices when they change.
//!
//! It compares times and sizes, because many editors don't watch files for a server, and none watches outside its
//! workspace.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use burin_eval_core::paths_in;
use burin_ide_core::Database;

/// No source is this large, and reading it would stall the analysis.
const LARGEST: u64 = 64 << 20;

/// The size of a readable file and the time of its last change.
type Stamp = Option<(u64, SystemTime)>;

/// Clones share what has been read.
#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<HashMap<PathBuf, Stamp>>>);

impl Disk {
    /// A database that reads through this. Paths in programs count from `working_directory`.
    pub fn database(&self, working_directory: &Path) -> Database {
        let disk = self.clone();
        Database::new(working_directory, move |path| disk.read(path)).with_lister(paths_in)
    }

    /// The text as an editor would hold it, which is without a byte-order mark.
    fn read(&self, path: &Path) -> Option<String> {
        let stamp = stamp(path);
        self.stamps().insert(path.into(), stamp);
        let text = stamp.and_then(|_| fs::read_to_string(path).ok())?;
        Some(text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text))
    }

    /// The files that have changed, come or gone since they were read. Each is reported once.
    pub fn take_changed(&self) -> Vec<PathBuf> {
        self.stamps().extract_if(|path, known| stamp(path) != *known).map(|(path, _)| path).collect()
    }

    fn stamps(&self) -> MutexGuard<'_, HashMap<PathBuf, Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Only a regular file has one: reading a device or a pipe may never end.
fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok().filter(|it| it.is_file() && it.len() <= LARGEST)?;
    Some((metadata.len(), metadata.modified().ok()?))
}
