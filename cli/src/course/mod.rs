//! The commands of the course: `burin learn` for learners, and `burin handout` and `burin grade` for teachers.

pub mod grade;
pub mod handout;
pub mod learn;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use burin_course::{Lesson, Marker, Result};

use crate::{console, files};

/// The lesson that an argument names: one of the course by its number, or else a file.
fn lesson(lang: Option<&str>, name: &Path) -> Result<Arc<Lesson>> {
    let language = crate::language(lang, Some(name));
    let Some(number) = name.to_str().and_then(|it| it.parse::<usize>().ok()) else {
        return Lesson::read(language, name).map(Arc::new);
    };
    let lessons = burin_course::lessons(language);
    lessons.get(number.wrapping_sub(1)).cloned().ok_or_else(|| match lessons.len() {
        0 => format!("{} has no built-in lessons", language.records.title),
        count => format!("there is no lesson {number}: choose from 1 to {count}, as `burin learn --list` shows"),
    })
}

fn marker(lesson: Arc<Lesson>) -> Result<Marker> {
    let program = std::env::current_exe().map_err(|fault| format!("this program's file can't be found: {fault}"))?;
    Ok(Marker::new(program, lesson))
}

fn write(text: &str) -> Result<()> {
    console::write(text, "").map_err(|error| error.message.clone())
}

fn say(text: &str) -> Result<()> {
    write(&format!("{text}\n"))
}

fn save(path: &Path, text: &str) -> Result<()> {
    files::save(path, text).map_err(|error| error.message.clone())
}

pub fn status(outcome: Result<()>) -> ExitCode {
    outcome.map_or_else(|message| console::refuse(&message), |()| ExitCode::SUCCESS)
}
