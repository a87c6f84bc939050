//! Finds the files that a tool should work on.

use std::path::{Path, PathBuf};

use burin_eval_core::paths_in;
use walkdir::{DirEntry, WalkDir};

use crate::for_file;

/// A folder's files in any hosted language, or else the path itself, whatever its extension. An error is a message.
pub fn source_files(path: &Path) -> Vec<Result<PathBuf, String>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    files_in(path).filter(|found| found.as_ref().map_or(true, |file| for_file(file).is_some())).collect()
}

/// Every file under a folder, in order of name, apart from those that are hidden or that another tool put there.
/// A link to a folder isn't followed.
pub fn files_in(folder: &Path) -> impl Iterator<Item = Result<PathBuf, String>> + use<> {
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_the_users);
    entries.filter_map(|entry| match entry {
        Ok(entry) => (entry.file_type().is_file() || entry.path().is_file()).then(|| Ok(entry.into_path())),
        Err(fault) => Some(Err(fault.to_string())),
    })
}

fn is_the_users(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    let is_cache = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
    !(name.as_encoded_bytes().starts_with(b".") || name == "node_modules" || is_cache())
}

/// A database that reads from the disk any file whose text it isn't given.
pub fn database() -> burin_ide_core::Database {
    // A loaded path may name a pipe or a device, which reading could wait on for ever.
    let load = |path: &Path| path.is_file().then(|| std::fs::read_to_string(path).ok())?;
    burin_ide_core::Database::new(std::env::current_dir().unwrap_or_default(), load).with_lister(paths_in)
}
