//! An exercise's cell. Its code is the model solution, and comments such as `hint: …` hold the rest.

use crate::Result;

/// The word that a `random` line has in place of a number.
const SIZE: &str = "SIZE";

/// Small inputs make the clearest reports, so most are small. Each has a seed of its own.
const SIZES: [u32; 10] = [1, 2, 2, 3, 3, 4, 5, 6, 8, 12];

const FIELDS: [&str; 9] = ["hint", "input", "random", "check", "wrong", "start", "without", "keys", "marks"];

#[derive(Clone, Debug, Default)]
pub struct Exercise {
    pub name: String,
    /// What the learner begins with, which is often nothing.
    pub start: String,
    /// In Markdown.
    pub hints: Vec<String>,
    pub solution: String,
    pub marks: u32,
    /// Plausible answers that the inputs must show to be wrong.
    pub wrong: Vec<String>,
    /// Code that binds names to new inputs of a size.
    pub random: Vec<String>,
    /// The code that binds the input that the learner sees. Every other input starts from it.
    pub(crate) given: String,
    inputs: Vec<String>,
    /// What to compare after the answer has run, in place of its own value.
    pub(crate) check: Option<String>,
    /// What an answer's code may not hold.
    pub(crate) without: Vec<String>,
    /// Whether keys must come in the order of the solution's, as when the task is to sort them.
    pub(crate) is_ordered: bool,
}

impl Exercise {
    /// An error continues a sentence that names the exercise.
    pub(crate) fn parse(name: &str, given: String, text: &str, comment: &str) -> Result<Self> {
        let (solution, fields) = split(text, comment);
        if is_blank(&solution, comment) {
            return Err("has no solution: is this the students' copy?".into());
        }
        let mut exercise = Self { name: name.into(), given, solution, marks: 1, ..Self::default() };
        for (at, (field, value)) in fields.iter().enumerate() {
            let (is_repeated, value) = (fields[..at].iter().any(|it| it.0 == *field), value.trim().to_owned());
            match *field {
                _ if !FIELDS.contains(field) => {
                    return Err(format!("has a line `{field}:`, but the choices are {}", FIELDS.join(", ")));
                }
                _ if value.is_empty() => return Err(format!("has nothing after `{field}:`")),
                "check" | "start" | "marks" if is_repeated => return Err(format!("has two lines `{field}:`")),
                "hint" => exercise.hints.push(value),
                "input" => exercise.inputs.push(value),
                "random" => exercise.random.push(value),
                "check" => exercise.check = Some(value),
                "wrong" => exercise.wrong.push(value),
                "start" => exercise.start = value,
                "without" => exercise.without.extend(value.split_whitespace().map(String::from)),
                "keys" if value == "in order" => exercise.is_ordered = true,
                "keys" => return Err(format!("has `keys: {value}`, but the only choice is `keys: in order`")),
                _ => {
                    let marks = value.parse::<u16>().map_err(|_| format!("has `marks: {value}`: give a whole number"));
                    exercise.marks = marks?.into();
                }
            }
        }
        Ok(exercise)
    }

    pub(crate) fn is_called(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }

    /// The code that binds each input, with the given one first.
    pub(crate) fn setups(&self) -> Vec<String> {
        let random = self.random.iter().flat_map(|code| SIZES.map(|size| code.replace(SIZE, &size.to_string())));
        let others = self.inputs.iter().cloned().chain(random).map(|code| format!("{}\n{code}", self.given));
        [self.given.clone()].into_iter().chain(others).collect()
    }

    /// The cell as a student gets it.
    pub(crate) fn blank(&self, comment: &str) -> String {
        let request = format!("{comment} Write your answer in this cell");
        match (&*self.start, self.without.join(" or ")) {
            ("", banned) if banned.is_empty() => format!("{request}."),
            (start, banned) if banned.is_empty() => start.into(),
            (start, banned) => format!("{request}, without {banned}\n{start}").trim_end().into(),
        }
    }
}

/// Whether a text has only comments and white space.
pub(crate) fn is_blank(text: &str, comment: &str) -> bool {
    text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with(comment))
}

/// A cell's code, and its fields. A field continues on the comments after it that are indented.
fn split<'a>(text: &'a str, comment: &str) -> (String, Vec<(&'a str, String)>) {
    let (mut code, mut fields, mut is_in_field) = (Vec::new(), Vec::<(&str, String)>::new(), false);
    for line in text.lines() {
        let remark = line.strip_prefix(comment);
        let is_name = |word: &str| !word.is_empty() && word.chars().all(|it| it.is_ascii_lowercase());
        if let Some(more) = remark.and_then(|it| it.strip_prefix("  ")).filter(|_| is_in_field)
            && let Some((_, value)) = fields.last_mut()
        {
            value.extend(["\n", more.strip_prefix(' ').unwrap_or(more)]);
        } else if let Some((field, value)) = remark.and_then(|it| it.trim().split_once(':')).filter(|it| is_name(it.0))
        {
            fields.push((field, value.into()));
            is_in_field = true;
        } else {
            code.push(line);
            is_in_field = false;
        }
    }
    (code.join("\n").trim().into(), fields)
}
