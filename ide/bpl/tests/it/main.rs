//! Each feature, on small programs. `‸` marks the cursor.
//!
//! Refactorings are tested from the project's `tests/` folder, where their results can be run.

mod moving;
mod reading;
mod writing;

use burin_ide_core::{Database, Edit, File, FilePosition, TextRange, TextSize};

struct Fixture {
    db: Database,
    files: Vec<File>,
    at: FilePosition,
}

impl Fixture {
    /// A line `⍝ NAME.bpl` starts another file after `main.bpl`.
    fn new(marked: &str) -> Self {
        let mut sources = vec![("main.bpl", String::new())];
        for line in marked.split_inclusive('\n') {
            match line.trim_end().strip_prefix("⍝ ").filter(|it| it.ends_with(".bpl")) {
                Some(name) => sources.push((name, String::new())),
                None => sources.last_mut().unwrap().1.push_str(line),
            }
        }
        let mut db = Database::new("/project", |_| None);
        let files: Vec<_> = sources.iter().map(|(name, text)| db.set_text(name, text.replace('‸', ""))).collect();
        let cursor = files.iter().zip(&sources).find_map(|(&file, (_, text))| Some((file, text.find('‸')?)));
        let (file, offset) = cursor.unwrap_or((files[0], 0));
        Self { db, files, at: FilePosition { file, offset: TextSize::new(offset as u32) } }
    }

    fn text(&self) -> &str {
        self.at.file.text(&self.db)
    }

    /// All the files after some edits, written as [`Self::new`] takes them.
    fn edited(&self, edits: impl Fn(File) -> Vec<Edit>) -> String {
        let heading = |file: File| format!("⍝ {}\n", file.path(&self.db).file_name().unwrap().display());
        let text: String =
            self.files.iter().map(|&it| heading(it) + &Edit::apply(it.text(&self.db), &edits(it))).collect();
        text.strip_prefix("⍝ main.bpl\n").unwrap().into()
    }

    /// All the files, with `«»` around some ranges.
    fn marked(&self, places: &[(File, TextRange)]) -> String {
        self.edited(|file| {
            let mark =
                |&(_, range): &(File, TextRange)| Edit { range, text: format!("«{}»", &file.text(&self.db)[range]) };
            places.iter().filter(|it| it.0 == file).map(mark).collect()
        })
    }
}
