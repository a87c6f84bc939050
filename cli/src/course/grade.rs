//! `burin grade` marks submissions, several at a time, and gives a table or CSV.

use std::path::PathBuf;

use burin_course::{Lesson, Marks, Result};
use burin_eval_core::inert;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::say;
use crate::files::is_same_file;
use crate::page::{columns, printable};

#[derive(clap::Args)]
pub struct Arguments {
    /// The lesson's file, with its solutions, or the number of a built-in one
    lesson: PathBuf,
    /// Students' files, or folders of them
    #[arg(value_name = "SUBMISSION", required = true)]
    submissions: Vec<PathBuf>,
    /// Also write the marks to this file as CSV, or with - print that in place of the table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

pub fn main(lang: Option<&str>, arguments: &Arguments) -> Result<()> {
    let marker = super::marker(super::lesson(lang, &arguments.lesson)?)?;
    let files = files(arguments)?;
    if let Some(csv) = &arguments.csv
        && (burin_languages::for_file(csv).is_some()
            || files.iter().chain([&arguments.lesson]).any(|file| is_same_file(file, csv)))
    {
        return Err(format!("the marks would take the place of {}: give --csv a file of its own", csv.display()));
    }
    marker.prepare()?;
    let style = ProgressStyle::with_template("Marking {wide_bar} {pos}/{len}").map_err(|fault| fault.to_string())?;
    let bar = ProgressBar::new(files.len() as u64).with_style(style);
    bar.tick();
    // One at a time, so that the submissions after one that loops don't wait behind it.
    let marks = files.par_iter().with_max_len(1).map(|file| {
        let marks = marker.grade(file).map(|marks| (file.display().to_string(), marks));
        bar.inc(1);
        marks
    });
    let marks = marks.collect::<Result<Vec<_>>>();
    bar.finish_and_clear();
    let (lesson, marks) = (&*marker.lesson, marks?);
    match &arguments.csv {
        Some(path) if path.as_os_str() == "-" => super::write(&csv(lesson, &marks)?),
        // The file is written even if the table's reader, such as `head`, ends the process.
        Some(path) => super::save(path, &csv(lesson, &marks)?).and(say(&table(lesson, &marks))),
        None => say(&table(lesson, &marks)),
    }
}

/// A folder may hold the lesson too, which is no submission unless it is named as one.
fn files(Arguments { lesson, submissions, .. }: &Arguments) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in submissions {
        for file in burin_languages::source_files(path) {
            match file {
                Ok(file) if file != *path && !file.is_symlink() && is_same_file(&file, lesson) => {}
                Ok(file) => files.push(file),
                Err(message) => crate::console::warn(&printable(&message)),
            }
        }
    }
    if files.is_empty() { Err("there are no submissions in the folders that were given".into()) } else { Ok(files) }
}

/// The headings, and then a row for each submission.
fn rows(lesson: &Lesson, marks: &[(String, Marks)]) -> Vec<Vec<String>> {
    let names = lesson.exercises.iter().map(|exercise| &*exercise.name);
    let headings = ["submission"].into_iter().chain(names).chain(["total", "out of"]).map(String::from).collect();
    let most = lesson.exercises.iter().map(|exercise| exercise.marks).sum();
    let row = |(name, Marks { earned, .. }): &(String, Marks)| {
        let numbers = earned.iter().copied().chain([earned.iter().sum(), most]);
        [name.clone()].into_iter().chain(numbers.map(|it| it.to_string())).collect()
    };
    [headings].into_iter().chain(marks.iter().map(row)).collect()
}

/// The reasons come first, so that the marks are what stays on the screen.
fn table(lesson: &Lesson, marks: &[(String, Marks)]) -> String {
    let line = |text: &String| printable(&text.replace('\n', " "));
    let mut text = String::new();
    for (name, Marks { notes, .. }) in marks.iter().filter(|(_, marks)| !marks.notes.is_empty()) {
        let notes: String = notes.iter().map(|note| format!("  {}\n", line(note))).collect();
        text += &format!("{}\n{notes}\n", line(name));
    }
    let rows: Vec<_> = rows(lesson, marks).iter().map(|row| row.iter().map(line).collect()).collect();
    text + &columns(&rows, "  ")
}

fn csv(lesson: &Lesson, marks: &[(String, Marks)]) -> Result<String> {
    let notes = ["notes".into()].into_iter().chain(marks.iter().map(|(_, marks)| marks.notes.join(" | ")));
    // A spreadsheet may be set to split at semicolons, and only quotes keep the text after one in its cell.
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    for (row, notes) in rows(lesson, marks).iter().zip(notes) {
        let cells = row.iter().chain([&notes]).map(|cell| inert(&printable(cell)).to_string());
        writer.write_record(cells).map_err(|fault| fault.to_string())?;
    }
    Ok(String::from_utf8_lossy(&writer.into_inner().map_err(|fault| fault.to_string())?).into())
}
