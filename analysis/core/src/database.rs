//! The inputs of every query: files and their text. The host supplies the text, so analysis does no IO.

use std::panic::RefUnwindSafe;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use salsa::Setter;

/// A path that someone has asked about, whether or not a file is there.
#[salsa::input(debug)]
pub struct File {
    #[returns(deref)]
    pub path: PathBuf,
    #[returns(ref)]
    contents: Option<Arc<str>>,
}

impl File {
    /// Empty if the file doesn't exist.
    pub fn text(self, db: &dyn Db) -> &str {
        self.contents(db).as_deref().unwrap_or_default()
    }

    pub fn exists(self, db: &dyn Db) -> bool {
        self.contents(db).is_some()
    }
}

/// What a query can ask of the database.
#[salsa::db]
pub trait Db: salsa::Database {
    /// The file at a path, which may be relative to the working directory.
    fn file_at(&self, path: &Path) -> File;

    /// The files directly in a folder that have this extension, in order of name.
    fn files_in(&self, folder: &Path, extension: &str) -> Vec<File>;
}

/// A clone is a snapshot for another thread. A change cancels its queries, and waits for it to be dropped.
#[salsa::db]
#[derive(Clone)]
pub struct Database {
    storage: salsa::Storage<Self>,
    host: Arc<Host>,
    lister: fn(&Path) -> Vec<PathBuf>,
}

type Loader = dyn Fn(&Path) -> Option<String> + Send + Sync + RefUnwindSafe;

struct Host {
    working_directory: PathBuf,
    loader: Box<Loader>,
    files: Mutex<FxHashMap<PathBuf, File>>,
}

impl Database {
    /// `loader` gives the text at a path that [`Self::set_text`] hasn't been given.
    pub fn new(
        working_directory: impl Into<PathBuf>,
        loader: impl Fn(&Path) -> Option<String> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        let host =
            Host { working_directory: working_directory.into(), loader: Box::new(loader), files: <_>::default() };
        Self { storage: salsa::Storage::default(), host: Arc::new(host), lister: |_| Vec::new() }
    }

    /// `lister` gives the paths in a folder. Without one, a folder holds only the files that have been asked about.
    pub fn with_lister(self, lister: fn(&Path) -> Vec<PathBuf>) -> Self {
        Self { lister, ..self }
    }

    /// The file at a path. The loader is asked for its text the first time.
    pub fn file(&self, path: impl AsRef<Path>) -> File {
        self.entry(path.as_ref(), |path| self.load(path))
    }

    /// Every file that has been asked about, in order of path.
    pub fn files(&self) -> Vec<File> {
        let mut files: Vec<_> = self.known().values().copied().collect();
        files.sort_by_key(|file| file.path(self));
        files
    }

    pub fn set_text(&mut self, path: impl AsRef<Path>, text: impl Into<Arc<str>>) -> File {
        let contents = Some(text.into());
        let file = self.entry(path.as_ref(), |_| contents.clone());
        self.set(file, contents)
    }

    /// Takes a file's text from the loader again.
    pub fn reload(&mut self, path: impl AsRef<Path>) -> File {
        let file = self.file(path);
        self.set(file, self.load(file.path(self)))
    }

    fn set(&mut self, file: File, contents: Option<Arc<str>>) -> File {
        if *file.contents(self) != contents {
            file.set_contents(self).to(contents);
        }
        file
    }

    fn load(&self, path: &Path) -> Option<Arc<str>> {
        (self.host.loader)(path).map(Arc::from)
    }

    fn entry(&self, path: &Path, contents: impl FnOnce(&Path) -> Option<Arc<str>>) -> File {
        let path = normalise(&self.host.working_directory.join(path));
        *self.known().entry(path).or_insert_with_key(|path| File::new(self, path.clone(), contents(path)))
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<PathBuf, File>> {
        self.host.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Removes `.` and `..`, so that one file has one path.
fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            _ => normal.push(component),
        }
    }
    normal
}

#[salsa::db]
impl salsa::Database for Database {}

#[salsa::db]
impl Db for Database {
    fn file_at(&self, path: &Path) -> File {
        self.file(path)
    }

    fn files_in(&self, folder: &Path, extension: &str) -> Vec<File> {
        // No input says what a folder holds, so a query that asks is run again after any change.
        salsa::Database::report_untracked_read(self);
        let folder = normalise(&self.host.working_directory.join(folder));
        let mut paths = (self.lister)(&folder);
        paths.extend(self.known().keys().filter(|path| path.parent() == Some(&folder)).cloned());
        paths.retain(|path| path.extension().is_some_and(|it| it == extension));
        paths.sort();
        paths.dedup();
        paths.iter().map(|path| self.file(path)).filter(|file| file.exists(self)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edited_text_hides_the_loaders_until_it_is_reloaded() {
        let mut db = Database::new("/project", |path| (path == Path::new("/project/a")).then(|| "saved".into()));
        let file = db.set_text("/project/lib/../a", "edited");
        assert_eq!((db.file("./a"), file.text(&db)), (file, "edited"));
        assert_eq!(db.reload("a").text(&db), "saved");
        assert!(!db.file("b").exists(&db));
    }
}
