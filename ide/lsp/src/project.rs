//! The open documents and the database, as one value. A clone of it is a snapshot, which the next change cancels.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use burin_ide_core::{Database, File, FilePosition, FileRange, Language};
use burin_languages::{Disk, Hosted};
use salsa::Database as _;
use tower_lsp_server::ls_types::{DidChangeTextDocumentParams, Position, Range, TextDocumentItem, Uri};

use crate::lines::{Encoding, Lines};

/// The project that changes go to.
///
/// A change waits, with the lock held, until every snapshot is gone. So a thread must drop its snapshot before it
/// takes the lock again.
#[derive(Clone)]
pub struct Shared(Arc<Mutex<Project>>);

impl Shared {
    pub fn new(project: Project) -> Self {
        Self(Arc::new(Mutex::new(project)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Project> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn snapshot(&self) -> Project {
        self.lock().clone()
    }
}

#[derive(Clone)]
pub struct Project {
    pub db: Database,
    pub folders: Vec<PathBuf>,
    open: Arc<HashMap<File, Document>>,
    disk: Disk,
    pub default: &'static Hosted,
    encoding: Encoding,
    /// How many times a document has been opened or changed.
    changes: u64,
}

#[derive(Clone)]
pub struct Document {
    pub file: File,
    pub uri: Uri,
    pub lines: Lines,
    pub hosted: &'static Hosted,
    /// The editor's number for this text, if it is open.
    pub version: Option<i32>,
    /// Ours, which never repeats and is greatest for the latest change.
    pub serial: u64,
}

impl Document {
    pub fn language(&self) -> &'static dyn Language {
        self.hosted.language
    }

    pub fn at(&self, position: Position) -> FilePosition {
        FilePosition { file: self.file, offset: self.lines.offset(position) }
    }

    pub fn over(&self, range: Range) -> FileRange {
        FileRange { file: self.file, range: self.lines.span(range) }
    }
}

impl Project {
    /// Paths in programs are relative to the first folder, as they would be if the programs were run there.
    pub fn new(folders: Vec<PathBuf>, default: &'static Hosted, encoding: Encoding) -> Self {
        let (disk, working_directory) = (Disk::default(), folders.first().cloned());
        let working_directory = working_directory.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let db = disk.database(&working_directory);
        Self { db, folders, open: Arc::default(), disk, default, encoding, changes: 0 }
    }

    pub fn open(&mut self, TextDocumentItem { uri, language_id, version, text }: TextDocumentItem) {
        let path = path(&uri);
        let hosted = burin_languages::choose(Some(&language_id), None).unwrap_or_else(|_| self.hosted(&path));
        let (lines, version) = (Lines::new(&text, self.encoding), Some(version));
        let file = self.db.set_text(&path, text);
        self.store(Document { file, uri, lines, hosted, version, serial: 0 });
    }

    pub fn change(
        &mut self,
        DidChangeTextDocumentParams { text_document, content_changes }: DidChangeTextDocumentParams,
    ) {
        let path = path(&text_document.uri);
        let Some(mut document) = self.open.get(&self.db.file(&path)).cloned() else { return };
        content_changes.iter().for_each(|change| document.lines.apply(change));
        self.db.set_text(&path, document.lines.text());
        self.store(Document { version: Some(text_document.version), ..document });
    }

    fn store(&mut self, document: Document) {
        self.changes += 1;
        Arc::make_mut(&mut self.open).insert(document.file, Document { serial: self.changes, ..document });
    }

    pub fn close(&mut self, uri: &Uri) {
        let path = path(uri);
        self.db.reload(&path);
        Arc::make_mut(&mut self.open).remove(&self.db.file(&path));
    }

    /// Reads again each file that changed on disk and isn't open, and gives whether there was one.
    pub fn refresh(&mut self) -> bool {
        let mut changed = self.disk.take_changed();
        changed.retain(|path| !self.open.contains_key(&self.db.file(path)));
        changed.iter().for_each(|path| _ = self.db.reload(path));
        !changed.is_empty()
    }

    pub fn open_documents(&self) -> impl Iterator<Item = &Document> {
        self.open.values()
    }

    /// The document that a request names, open or not.
    pub fn document(&self, uri: &Uri) -> Document {
        let file = self.db.file(path(uri));
        self.open.get(&file).cloned().unwrap_or_else(|| self.closed(file, uri.clone()))
    }

    pub fn document_of(&self, file: File) -> Option<Document> {
        let closed = || Some(self.closed(file, Uri::from_file_path(file.path(&self.db))?));
        self.open.get(&file).cloned().or_else(closed)
    }

    fn closed(&self, file: File, uri: Uri) -> Document {
        let (lines, hosted) = (Lines::new(file.text(&self.db), self.encoding), self.hosted(file.path(&self.db)));
        Document { file, uri, lines, hosted, version: None, serial: 0 }
    }

    /// A language's files: those that are open, and those in the folders.
    pub fn files(&self, hosted: &Hosted) -> Vec<File> {
        let is_wanted = |other: &Hosted| std::ptr::eq(other, hosted);
        let open = self.open_documents().filter(|it| is_wanted(it.hosted)).map(|it| it.file);
        let paths = self.folders.iter().flat_map(|folder| burin_languages::files_in(folder));
        let paths = paths.inspect(|_| self.db.unwind_if_revision_cancelled()).flatten();
        let sources = paths.filter(|path| burin_languages::for_file(path).is_some_and(is_wanted));
        let on_disk = sources.map(|path| self.db.file(&path));
        let mut seen = HashSet::new();
        open.chain(on_disk).filter(|&file| seen.insert(file)).collect()
    }

    fn hosted(&self, path: &Path) -> &'static Hosted {
        burin_languages::for_file(path).unwrap_or(self.default)
    }
}

/// A document that isn't a file, such as one not yet saved, goes by its whole address.
pub fn path(uri: &Uri) -> PathBuf {
    let file = uri.to_file_path().filter(|_| uri.scheme().as_str() == "file");
    file.map_or_else(|| uri.as_str().replace('/', "%2F").into(), PathBuf::from)
}
