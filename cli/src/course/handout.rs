//! `burin handout` tries a lesson's solutions, and then writes the students' copy.

use std::path::PathBuf;

use burin_course::Result;

use super::save;
use crate::console;
use crate::files::is_same_file;

#[derive(clap::Args)]
pub struct Arguments {
    /// A lesson's file, or the number of a built-in one
    lesson: PathBuf,
    /// Write to this file, not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn main(lang: Option<&str>, Arguments { lesson: name, out }: &Arguments) -> Result<()> {
    if out.as_ref().is_some_and(|out| is_same_file(out, name)) {
        return Err("the students' copy would replace the lesson: give --out another file".into());
    }
    let lesson = super::lesson(lang, name)?;
    super::marker(lesson.clone())?.audit()?.iter().for_each(|warning| console::warn(warning));
    let Some(out) = out else {
        for (name, _) in &lesson.files {
            console::warn(&format!("the copy reads {name}, which --out writes beside it"));
        }
        return super::write(&lesson.students_copy());
    };
    for (name, text) in &lesson.files {
        let path = out.with_file_name(name);
        if !path.exists() {
            save(&path, text)?;
        }
    }
    save(out, &lesson.students_copy())
}
