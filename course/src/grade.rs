//! Marking a whole submission: a student's copy of a lesson, with answers in its exercise cells.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use burin_cells::Document;
use burin_eval_core::decode;

use crate::exercise::is_blank;
use crate::lesson::{Role, role};
use crate::marker::FAILS;
use crate::{Marker, Mistake, Result, Verdict};

const MAX_SUBMISSION: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks {
    /// For each exercise.
    pub earned: Vec<u32>,
    /// Why marks were lost, in a line each. They may quote the student.
    pub notes: Vec<String>,
}

impl Marker {
    /// Whatever is wrong with a submission costs it marks, and is no error.
    pub fn grade(&self, submission: &Path) -> Result<Marks> {
        let mut marks = Marks { earned: vec![0; self.lesson.exercises.len()], notes: Vec::new() };
        let answers = match self.answers(submission) {
            Ok(answers) => answers,
            Err(note) => return Ok(Marks { notes: vec![note], ..marks }),
        };
        let mut process = self.process()?;
        for (at, exercise) in self.lesson.exercises.iter().enumerate() {
            // If a student has copied a cell, the last with any code counts.
            let cells = answers.iter().filter(|(name, _)| exercise.is_called(name));
            let answer = cells.max_by_key(|(_, code)| !is_blank(code, self.lesson.language.records.comment));
            match answer.map(|(_, code)| self.judge(&mut process, at, code, false)).transpose()? {
                Some(Verdict::Right { .. }) => marks.earned[at] = exercise.marks,
                Some(Verdict::Wrong(mistake)) => marks.notes.push(format!("{}: {}", exercise.name, note(*mistake))),
                None => marks.notes.push(format!("{0}: No cell is tagged `exercise {0}`.", exercise.name)),
            }
        }
        Ok(marks)
    }

    /// The name and the code of each exercise cell. Nothing else in the file is run.
    fn answers(&self, path: &Path) -> Result<Vec<(String, String)>> {
        if path.is_symlink() && fs::canonicalize(path).is_ok_and(|target| Some(target) == self.lesson.path) {
            return Err("The file is a link to the lesson.".into());
        }
        // Opening a pipe could wait for ever.
        if fs::metadata(path).is_ok_and(|it| !it.is_file()) {
            return Err("It isn't an ordinary file.".into());
        }
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MAX_SUBMISSION + 1).read_to_end(&mut bytes));
        if bytes.len() as u64 > MAX_SUBMISSION {
            return Err(format!("The file is longer than {MAX_SUBMISSION} bytes."));
        }
        let text =
            decode("the file", read.map(|_| bytes)).map_err(|error| format!("Not marked: {}.", error.message))?;
        let document = Document::parse(&text, self.lesson.language.records.comment);
        let answers = document.cells().iter().filter_map(|cell| match role(cell) {
            Ok(Role::Exercise(name)) => Some((name, cell.text.to_string())),
            _ => None,
        });
        let answers: Vec<_> = answers.collect();
        if answers.is_empty() { Err("The file has no exercise cells.".into()) } else { Ok(answers) }
    }
}

fn note(Mistake { summary, results, .. }: Mistake) -> String {
    match results.filter(|_| summary == FAILS) {
        Some((_, report)) => report.lines().next().unwrap_or_default().chars().take(200).collect(),
        None => summary.chars().take(200).collect(),
    }
}
