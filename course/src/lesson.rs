//! A lesson: a notebook in which a cell's tag says what part it plays. `docs/teaching.md` describes the format.

use std::fs;
use std::path::{Path, PathBuf};

use burin_cells::{Cell, Document, Kind};
use burin_eval_core::decode;
use burin_languages::Hosted;

use crate::{Exercise, Result};

pub struct Lesson {
    /// What progress is kept under.
    pub id: String,
    /// Its first heading.
    pub title: String,
    pub language: &'static Hosted,
    pub parts: Vec<Part>,
    pub exercises: Vec<Exercise>,
    /// The name and the text of each data file that is built in with it.
    pub files: Vec<(&'static str, &'static str)>,
    /// Its file, unless it is built in.
    pub(crate) path: Option<PathBuf>,
    /// The parts that run before the sandbox closes, and whose names all other code can use.
    pub(crate) data: Vec<usize>,
    document: Document,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// In Markdown.
    Prose(String),
    /// An example, the lesson's data, or the names that an exercise is given.
    Code(String),
    /// A position in the lesson's exercises.
    Exercise(usize),
}

/// What a cell's tag makes it.
pub(crate) enum Role {
    Plain,
    Data,
    Given,
    Exercise(String),
    /// For the teacher's eyes only.
    Solution,
}

impl Lesson {
    pub fn read(language: &'static Hosted, path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let text = decode(&name, fs::read(path)).map_err(|error| error.message.clone())?;
        let path = fs::canonicalize(path).map_err(|fault| format!("{name} can't be found: {fault}"))?;
        let lesson = Self::parse(language, path.display().to_string(), &text).map_err(|it| format!("{name}: {it}"))?;
        Ok(Self { path: Some(path), ..lesson })
    }

    pub(crate) fn parse(language: &'static Hosted, id: String, text: &str) -> Result<Self> {
        let comment = language.records.comment;
        let document = Document::parse(text, comment);
        let (mut parts, mut data, mut given) = (Vec::new(), Vec::new(), Vec::new());
        let mut exercises = Vec::<Exercise>::new();
        for cell in document.cells() {
            match role(cell)? {
                Role::Exercise(name) if exercises.iter().any(|it| it.is_called(&name)) => {
                    return Err(format!("two exercises are called `{name}`"));
                }
                Role::Exercise(name) => {
                    let exercise = Exercise::parse(&name, std::mem::take(&mut given).join("\n"), &cell.text, comment);
                    parts.push(Part::Exercise(exercises.len()));
                    exercises.push(exercise.map_err(|fault| format!("exercise `{name}` {fault}"))?);
                    continue;
                }
                Role::Solution => continue,
                _ if cell.text.trim().is_empty() => continue,
                Role::Data => data.push(parts.len()),
                Role::Given => given.push(&*cell.text),
                Role::Plain => {}
            }
            parts.push(if cell.kind == Kind::Code { Part::Code } else { Part::Prose }(cell.text.to_string()));
        }
        if exercises.is_empty() {
            return Err(format!("it has no exercises: start each with a line such as `{comment} %% exercise total`"));
        }
        let prose = document.cells().iter().filter(|cell| cell.kind == Kind::Markdown);
        let heading = prose.flat_map(|cell| cell.text.lines()).find(|line| line.starts_with('#'));
        let title = heading.map_or("Exercises", |line| line.trim_start_matches('#').trim()).to_owned();
        Ok(Self { id, title, language, parts, exercises, files: Vec::new(), path: None, data, document })
    }

    /// The notebook without its solutions, inputs, hints and wrong answers.
    pub fn students_copy(&self) -> String {
        let (mut copy, mut exercises) = (self.document.clone(), self.exercises.iter());
        for cell in self.document.cells() {
            match role(cell) {
                Ok(Role::Solution) => copy.remove(cell.id),
                Ok(Role::Exercise(_)) => {
                    let blank = exercises.next().map(|it| it.blank(self.language.records.comment));
                    copy.set_text(cell.id, &blank.unwrap_or_default());
                }
                _ => {}
            }
        }
        copy.to_text()
    }

    /// The code whose names an answer to an exercise can use.
    pub fn context(&self, exercise: usize) -> String {
        self.after_data(&self.exercises[exercise].given)
    }

    pub(crate) fn after_data(&self, code: &str) -> String {
        self.data_cells().chain([code]).flat_map(|code| [code, "\n"]).collect()
    }

    pub(crate) fn data_cells(&self) -> impl Iterator<Item = &str> {
        self.data.iter().filter_map(|&at| self.parts[at].code())
    }
}

impl Part {
    pub fn code(&self) -> Option<&str> {
        if let Self::Code(code) = self { Some(code) } else { None }
    }
}

/// An unknown tag is refused, since a misspelt `exercise` would put a solution in the students' copy.
pub(crate) fn role(cell: &Cell) -> Result<Role> {
    let words: Vec<_> = cell.tag.split_whitespace().collect();
    match (words.first().map(|word| word.to_lowercase()).as_deref(), cell.kind) {
        (None, _) => Ok(Role::Plain),
        (Some("solution"), _) => Ok(Role::Solution),
        (Some("data"), Kind::Code) => Ok(Role::Data),
        (Some("given"), Kind::Code) => Ok(Role::Given),
        (Some("exercise"), Kind::Code) if words.len() > 1 => Ok(Role::Exercise(words[1..].join(" "))),
        (_, Kind::Code) => {
            Err(format!("a cell is tagged `{}`: use `exercise NAME`, `given`, `data`, `solution` or no tag", cell.tag))
        }
        (_, Kind::Markdown) => Err(format!("a cell of prose is tagged `{}`: use `solution` or no tag", cell.tag)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Lesson> {
        Lesson::parse(&burin_languages::ALL[0], String::new(), text)
    }

    const LESSON: &str = "\
⍝ %% md
⍝ # Sums

⍝ %% data
rate←2

⍝ %% given
v←1 2

⍝ %% exercise grand  total
⍝ hint: Use a reduction,
⍝   as above.
rate×+/v
⍝ without: { (
⍝ random: v←¿SIZE⍴9
⍝ wrong: +/v

⍝ %% md solution
⍝ Most forget the rate.

⍝ %% exercise mend
1+1
⍝ start: 1+
⍝   2
";

    #[test]
    fn tags_give_cells_their_parts() {
        let lesson = parse(LESSON).unwrap();
        let code = |text: &str| Part::Code(text.into());
        let parts = [Part::Prose("# Sums".into()), code("rate←2"), code("v←1 2"), Part::Exercise(0), Part::Exercise(1)];
        assert_eq!((&*lesson.title, &*lesson.parts), ("Sums", &parts[..]));
        let exercise = &lesson.exercises[0];
        assert_eq!((&*exercise.name, &*exercise.solution), ("grand total", "rate×+/v"));
        assert_eq!(exercise.hints, ["Use a reduction,\nas above."]);
        assert_eq!([lesson.context(0), lesson.context(1)], ["rate←2\nv←1 2\n", "rate←2\n\n"]);
    }

    #[test]
    fn the_students_copy_holds_nothing_of_the_teachers() {
        let (top, _) = LESSON.split_once("⍝ hint").unwrap();
        let rest = "⍝ Write your answer in this cell, without { or (\n\n⍝ %% exercise mend\n1+\n2\n";
        assert_eq!(parse(LESSON).unwrap().students_copy(), format!("{top}{rest}"));
        let windows = parse(&LESSON.replace('\n', "\r\n")).unwrap();
        assert_eq!(windows.students_copy(), format!("{top}{rest}").replace('\n', "\r\n"));
    }

    #[test]
    fn mistakes_in_a_lesson_are_named() {
        for (text, fault) in [
            ("1+1", "it has no exercises"),
            ("⍝ %% exersise a\n1", "a cell is tagged `exersise a`"),
            ("⍝ %% exercise\n1", "a cell is tagged `exercise`"),
            ("⍝ %% md exercise a\n1", "a cell of prose is tagged `exercise a`"),
            ("⍝ %% exercise a\n1\n⍝ %% exercise A\n2", "two exercises are called `A`"),
            ("⍝ %% exercise a\n⍝ Write your answer", "exercise `a` has no solution"),
            ("⍝ %% exercise a\n1\n⍝ randon: v←1", "exercise `a` has a line `randon:`"),
            ("⍝ %% exercise a\n1\n⍝ marks: two", "exercise `a` has `marks: two`"),
            ("⍝ %% exercise a\n1\n⍝ check: a\n⍝ check: b", "exercise `a` has two lines `check:`"),
            ("⍝ %% exercise a\n1\n⍝ hint:", "exercise `a` has nothing after `hint:`"),
        ] {
            let message = parse(text).err().unwrap();
            assert!(message.starts_with(fault), "{message}");
        }
    }
}
