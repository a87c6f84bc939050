//! A learner's answers and progress, in one file that the terminal and the notebook share.
//!
//! Each change reads the file, changes one record and replaces the file, under a lock, so neither undoes the other's.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Lesson, Result};

const VERSION: u64 = 1;

pub struct Progress {
    path: Option<PathBuf>,
    saved: Saved,
    fault: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u64,
    /// By the lesson's id, and then by the exercise's name.
    lessons: BTreeMap<String, BTreeMap<String, Record>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The latest that was right, or else the latest.
    pub answer: String,
    pub solved: bool,
    /// How many hints have been shown.
    pub hints: usize,
    pub saw_solution: bool,
}

impl Progress {
    /// The user's own.
    pub fn load() -> Self {
        dirs::data_local_dir().map_or_else(|| Self::new(None), |folder| Self::in_folder(&folder.join("burin")))
    }

    /// That which is kept in a folder of Burin's data.
    pub fn in_folder(folder: &std::path::Path) -> Self {
        Self::at(folder.join("progress.json"))
    }

    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self::new(Some(path.into()))
    }

    fn new(path: Option<PathBuf>) -> Self {
        let mut progress = Self { path, saved: Saved::new(), fault: None };
        progress.reload();
        progress
    }

    /// Takes in what another program has saved.
    pub fn reload(&mut self) {
        // After a fault there may be changes that only this copy has.
        if self.fault.is_none() {
            let saved = self.path().and_then(read);
            self.settle(saved);
        }
    }

    /// Why progress isn't being saved, if it isn't. It is then kept until the program ends.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub fn record(&self, lesson: &Lesson, exercise: usize) -> Record {
        let record = self.saved.lessons.get(&lesson.id).and_then(|it| it.get(&lesson.exercises[exercise].name));
        let Record { answer, solved, hints, saw_solution } = record.cloned().unwrap_or_default();
        Record { answer, solved, hints: hints.min(lesson.exercises[exercise].hints.len()), saw_solution }
    }

    /// How many of a lesson's exercises are solved.
    pub fn solved(&self, lesson: &Lesson) -> usize {
        (0..lesson.exercises.len()).filter(|&exercise| self.record(lesson, exercise).solved).count()
    }

    /// Keeps an attempt or a draft. Only another right answer replaces a right one.
    pub fn keep_answer(&mut self, lesson: &Lesson, exercise: usize, answer: &str, is_right: bool) {
        self.update(lesson, exercise, |record| {
            if is_right || !record.solved {
                (record.answer, record.solved) = (answer.into(), is_right);
            }
        });
    }

    /// Reveals the next hint or, after the last, the solution.
    pub fn take_help(&mut self, lesson: &Lesson, exercise: usize) {
        let hints = lesson.exercises[exercise].hints.len();
        self.update(lesson, exercise, |it| if it.hints < hints { it.hints += 1 } else { it.saw_solution = true });
    }

    fn update(&mut self, lesson: &Lesson, exercise: usize, change: impl Fn(&mut Record)) {
        let apply = |saved: &mut Saved| {
            let records = saved.lessons.entry(lesson.id.clone()).or_default();
            change(records.entry(lesson.exercises[exercise].name.clone()).or_default());
        };
        apply(&mut self.saved);
        if self.fault.is_none() {
            let saved = self.path().and_then(|path| rewrite(path, apply));
            self.settle(saved);
        }
    }

    fn path(&self) -> Result<&Path> {
        self.path.as_deref().ok_or_else(|| "this user has no folder for data".into())
    }

    fn settle(&mut self, saved: Result<Saved>) {
        match saved {
            Ok(saved) => self.saved = saved,
            Err(fault) => self.fault = Some(format!("Your progress isn't being saved: {fault}.")),
        }
    }
}

impl Saved {
    fn new() -> Self {
        Self { version: VERSION, lessons: BTreeMap::new() }
    }
}

/// A file that can't be understood is an error, so that it is never written over.
fn read(path: &Path) -> Result<Saved> {
    let name = path.display();
    let text = match fs::read_to_string(path) {
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => return Ok(Saved::new()),
        text => text.map_err(|fault| format!("{name} can't be read: {fault}"))?,
    };
    let text = text.trim_start_matches('\u{feff}');
    let damaged = |fault| format!("{name} is damaged ({fault}). Mend it, or remove it to start again");
    match serde_json::from_str::<Value>(text).map_err(damaged)?["version"].as_u64() {
        Some(version) if version > VERSION => Err(format!("{name} is from a newer Burin, in format {version}")),
        _ => serde_json::from_str(text).map_err(damaged),
    }
}

fn rewrite(path: &Path, change: impl Fn(&mut Saved)) -> Result<Saved> {
    let unwritable = |fault: io::Error| format!("{} can't be written: {fault}", path.display());
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(unwritable)?;
    // The file itself is replaced, so the lock is on one that stays.
    let lock = File::create(path.with_extension("lock")).map_err(unwritable)?;
    lock.lock().map_err(unwritable)?;
    let mut saved = read(path)?;
    change(&mut saved);
    let text = serde_json::to_vec_pretty(&saved).map_err(io::Error::from);
    text.and_then(|text| burin_languages::save(path, &text)).map_err(unwritable)?;
    Ok(saved)
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    fn lesson() -> Lesson {
        let text = "⍝ %% exercise a\n1\n⍝ hint: One.\n⍝ %% exercise b\n2";
        Lesson::parse(&burin_languages::ALL[0], "id".into(), text).unwrap()
    }

    #[test]
    fn two_programs_keep_each_others_answers() {
        let (folder, lesson) = (TempDir::new().unwrap(), lesson());
        let path = folder.path().join("new/progress.json");
        let [mut window, mut terminal] = [&path; 2].map(Progress::at);
        window.keep_answer(&lesson, 0, "1", true);
        terminal.keep_answer(&lesson, 1, "3", false);
        terminal.keep_answer(&lesson, 0, "0", false);
        window.reload();
        let answers = [0, 1].map(|at| window.record(&lesson, at).answer);
        assert_eq!((answers, window.solved(&lesson), window.fault()), (["1".into(), "3".into()], 1, None));
    }

    #[test]
    fn hints_come_before_the_solution() {
        let (folder, lesson) = (TempDir::new().unwrap(), lesson());
        let mut progress = Progress::at(folder.path().join("progress.json"));
        for saw_solution in [false, true] {
            progress.take_help(&lesson, 0);
            assert_eq!(progress.record(&lesson, 0), Record { hints: 1, saw_solution, ..Record::default() });
        }
    }

    #[test]
    fn a_damaged_or_newer_file_is_named_and_left_alone() {
        let (folder, lesson) = (TempDir::new().unwrap(), lesson());
        let path = folder.path().join("progress.json");
        for (text, fault) in [("{\"vers", "is damaged"), ("[]", "is damaged"), ("{\"version\":2}", "a newer Burin")] {
            fs::write(&path, text).unwrap();
            let mut progress = Progress::at(&path);
            progress.keep_answer(&lesson, 0, "1", true);
            progress.reload();
            assert!(progress.fault().unwrap().contains(fault), "{text}");
            assert_eq!((progress.solved(&lesson), &*fs::read_to_string(&path).unwrap()), (1, text));
        }
    }
}
