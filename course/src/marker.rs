//! Marking: the model solution's results are found once, and an answer's are held against them, smallest input first.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use burin_keyboards::Settings;
use serde_json::Value;
use tempfile::TempDir;

use crate::compare::difference;
use crate::exercise::is_blank;
use crate::process::{Process, Stopped};
use crate::protocol::{Attempt, Inspection, Request, Start, Trial};
use crate::{Exchange, Exercise, Lesson, Result, Shown};

/// The summary of a mistake whose actual result is the report of an error.
pub(crate) const FAILS: &str = "The answer fails with an error.";

/// Runs a lesson's code and its answers. Every method waits for another process.
pub struct Marker {
    program: PathBuf,
    pub lesson: Arc<Lesson>,
    /// For each exercise, once they are needed.
    cases: Vec<OnceLock<Vec<Case>>>,
    /// Where a built-in lesson's data files are put, once they are needed.
    folder: OnceLock<io::Result<TempDir>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// How many inputs it was tried on, and its result on the given one.
    Right {
        inputs: usize,
        shown: Shown,
    },
    Wrong(Box<Mistake>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mistake {
    /// A sentence.
    pub summary: String,
    /// The smallest input on which the answer fails: each name, and how its value displays.
    pub input: Vec<(String, String)>,
    /// The code whose value was compared, if that wasn't the answer itself.
    pub check: Option<String>,
    /// The expected result, and the actual one or the report of an error.
    pub results: Option<(String, String)>,
    /// What analysis finds in the answer.
    pub lints: Vec<String>,
}

/// An input, and what the model solution makes of it.
struct Case {
    /// Its position among the exercise's inputs, so the given one has 0.
    seed: u64,
    setup: String,
    input: Vec<(String, String)>,
    expected: Value,
    text: String,
}

impl Marker {
    /// `program` is a binary that calls [`crate::serve`] when it gets [`crate::FLAG`].
    pub fn new(program: PathBuf, lesson: Arc<Lesson>) -> Self {
        let cases = lesson.exercises.iter().map(|_| OnceLock::new()).collect();
        Self { program, lesson, cases, folder: OnceLock::new() }
    }

    pub fn mark(&self, exercise: usize, answer: &str) -> Result<Verdict> {
        let mut process = self.process()?;
        let mut verdict = self.judge(&mut process, exercise, answer, true)?;
        if let Verdict::Wrong(mistake) = &mut verdict
            && let Some((_, actual)) = &mut mistake.results
            && let Some(case) = self.cases(exercise)?.iter().find(|case| case.input == mistake.input)
            && let Ok(Inspection { code, lints }) = self.inspect(&mut process, exercise, &case.setup, answer)?
        {
            // A report's own hint is a guess at what analysis now says with the input in view.
            if let Some(at) = actual.find("\n hint: ").filter(|_| mistake.summary == FAILS && !lints.is_empty()) {
                let end = actual[at + 1..].find('\n').map_or(actual.len(), |length| at + 1 + length);
                actual.replace_range(at..end, "");
            }
            mistake.lints = unfinished_glyph(&code).into_iter().chain(lints).collect();
        }
        Ok(verdict)
    }

    /// What each part of the lesson shows when they run in order. Prose and exercises show nothing.
    pub fn examples(&self) -> Result<Vec<Vec<Exchange>>> {
        self.run_parts(&mut self.process()?, self.lesson.parts.len())
    }

    /// Runs code after the examples above a part, without marking it.
    pub fn try_out(&self, part: usize, code: &str) -> Result<Vec<Exchange>> {
        let mut process = self.process()?;
        self.run_parts(&mut process, part)?;
        run(&mut process, code)
    }

    /// Tries every solution, and says where an exercise would give marks that it shouldn't.
    pub fn audit(&self) -> Result<Vec<String>> {
        let (mut process, mut warnings) = (self.process()?, Vec::new());
        for (at, Exercise { name, solution, wrong, start, .. }) in self.lesson.exercises.iter().enumerate() {
            if let Verdict::Wrong(mistake) = self.judge(&mut process, at, solution, false)? {
                return Err(format!("exercise `{name}` rejects its own solution. {}", mistake.summary));
            }
            let cases = self.cases(at)?;
            if cases.iter().all(|case| difference(&cases[0].expected, &case.expected, true).is_none()) {
                warnings.push(format!("exercise `{name}` accepts a constant: give it a `random:` line that matters"));
            }
            for answer in wrong.iter().chain([start]) {
                if let Verdict::Right { .. } = self.judge(&mut process, at, answer, false)? {
                    warnings.push(format!("exercise `{name}` accepts `{answer}`: give it an `input:` that this fails"));
                }
            }
        }
        Ok(warnings)
    }

    /// Finds every expected result now, so that a faulty lesson is reported once and before any marks.
    pub fn prepare(&self) -> Result<()> {
        (0..self.cases.len()).try_for_each(|exercise| self.cases(exercise).map(drop))
    }

    /// Unless it `shows`, the verdict lacks the text of the answer's result.
    pub(crate) fn judge(&self, process: &mut Process, at: usize, answer: &str, shows: bool) -> Result<Verdict> {
        let (exercise, cases) = (&self.lesson.exercises[at], self.cases(at)?);
        if let Some(summary) = self.objection(process, at, answer)? {
            return Ok(Verdict::Wrong(Box::new(Mistake { summary, ..Mistake::default() })));
        }
        let mut on_given = Shown::default();
        for case in cases {
            // An input that the solution ran on can fail only through what an earlier answer did to the process.
            let mut try_it = || attempt(process, exercise, (case.seed, &case.setup), answer, shows);
            let (summary, actual) = match try_it().or_else(|_| try_it())? {
                Err(stopped) => (format!("The answer {stopped}."), "no result".into()),
                Ok(Trial { outcome: Err(report), .. }) => (FAILS.into(), report),
                Ok(Trial { outcome: Ok((value, shown)), .. }) => {
                    let value = serde_json::from_str(&value).map_err(|_| "The result is nested too deeply.".into());
                    match value.map_or_else(Some, |value| difference(&case.expected, &value, exercise.is_ordered)) {
                        Some(summary) => (summary, shown.text),
                        None if case.seed == 0 => {
                            on_given = shown;
                            continue;
                        }
                        None => continue,
                    }
                }
            };
            let (input, check, results) =
                (case.input.clone(), exercise.check.clone(), Some((case.text.clone(), actual)));
            return Ok(Verdict::Wrong(Box::new(Mistake { summary, input, check, results, lints: Vec::new() })));
        }
        Ok(Verdict::Right { inputs: cases.len(), shown: on_given })
    }

    /// Why an answer isn't to be run at all.
    fn objection(&self, process: &mut Process, at: usize, answer: &str) -> Result<Option<String>> {
        if is_blank(answer, self.lesson.language.records.comment) {
            return Ok(Some("There is no answer.".into()));
        }
        // A command could clear the session, and the lesson's data with it.
        if answer.trim_start().starts_with(']') {
            return Ok(Some("An answer must be code, not a command.".into()));
        }
        let banned = |code: &str| self.lesson.exercises[at].without.iter().find(|it| code.contains(*it));
        if banned(answer).is_none() {
            return Ok(None);
        }
        let code = self.inspect(process, at, "", answer)?.map_or_else(|_| answer.into(), |it| it.code);
        Ok(banned(&code).map(|it| format!("This exercise asks for an answer without `{it}`.")))
    }

    fn inspect(
        &self,
        process: &mut Process,
        at: usize,
        setup: &str,
        answer: &str,
    ) -> Result<Result<Inspection, Stopped>> {
        let after = self.lesson.exercises[at].check.clone().unwrap_or_default();
        process.ask(&Request::Inspect { before: self.lesson.after_data(setup), answer: answer.into(), after })
    }

    /// The solution runs in a process of its own, in which no answer ever does.
    fn cases(&self, at: usize) -> Result<&[Case]> {
        if let Some(cases) = self.cases[at].get() {
            return Ok(cases);
        }
        let (exercise, mut process) = (&self.lesson.exercises[at], self.process()?);
        let mut cases = Vec::<Case>::new();
        for (seed, setup) in (0..).zip(exercise.setups()) {
            let fault = |what: String| format!("the solution of exercise `{}` {what}", exercise.name);
            let trial = attempt(&mut process, exercise, (seed, &setup), &exercise.solution, true)?;
            let Trial { input, outcome } = trial.map_err(|stopped| fault(stopped.to_string()))?;
            let (value, Shown { text, .. }) = outcome.map_err(|report| {
                let input: String = input.iter().map(|(name, text)| format!("\nwhen {name} is {text}")).collect();
                fault(format!("fails{input}\n{report}"))
            })?;
            let expected = serde_json::from_str(&value).ok().filter(|value: &Value| !value.is_null());
            let expected =
                expected.ok_or_else(|| fault("has no value to compare: call it in a `check:` line".into()))?;
            cases.push(Case { seed, setup, input, expected, text });
        }
        // A case that binds nothing has all of the lesson's data as its input.
        cases.sort_by_cached_key(|case| {
            let text = case.input.iter().map(|(_, text)| &**text).collect::<Vec<_>>().join(" ");
            (case.input.is_empty(), text.split_whitespace().count(), text.chars().count(), text)
        });
        Ok(self.cases[at].get_or_init(|| cases))
    }

    fn run_parts(&self, process: &mut Process, count: usize) -> Result<Vec<Vec<Exchange>>> {
        let parts = self.lesson.parts.iter().take(count).enumerate();
        let shown = parts.map(|(at, part)| match part.code() {
            Some(code) if self.lesson.data.contains(&at) => {
                Ok(vec![Exchange { code: code.into(), ..Exchange::default() }])
            }
            Some(code) => run(process, code),
            None => Ok(Vec::new()),
        });
        shown.collect()
    }

    /// Where the lesson is taken to be when it runs, so that its data files are beside it.
    pub fn path(&self) -> Result<Option<PathBuf>> {
        let Lesson { files, path, .. } = &*self.lesson;
        let mut path = path.clone();
        if !files.is_empty() {
            let folder = self.folder.get_or_init(|| {
                let folder = TempDir::new()?;
                files.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text)).map(|()| folder)
            });
            let folder = folder.as_ref().map_err(|fault| format!("the lesson's data can't be written: {fault}"))?;
            path = Some(folder.path().join("lesson"));
        }
        Ok(path)
    }

    pub(crate) fn process(&self) -> Result<Process<'_>> {
        let (language, path) = (self.lesson.language, self.path()?);
        let data = self.lesson.data_cells().map(String::from).collect();
        Ok(Process::new(&self.program, Start { language: language.records.name.into(), path, data }))
    }
}

/// A glyph's name that runs into the next word stays as it was typed, which is every beginner's first mistake.
fn unfinished_glyph(answer: &str) -> Option<String> {
    let prefix = Settings::load().unwrap_or_default().prefix;
    let (_, rest) = answer.split_once(prefix)?;
    let name: String = rest.chars().take_while(char::is_ascii_alphabetic).collect();
    (!name.is_empty()).then(|| format!("{prefix}{name} hasn't become a glyph: press Tab at the end of a glyph's name"))
}

fn attempt(
    process: &mut Process,
    exercise: &Exercise,
    (seed, setup): (u64, &str),
    answer: &str,
    shows: bool,
) -> Result<Result<Trial, Stopped>> {
    let request = Request::Try(Attempt {
        seed,
        setup: setup.into(),
        answer: answer.into(),
        check: exercise.check.clone(),
        shows,
    });
    let reply = process.ask::<Result<Trial>>(&request)?;
    // Code that failed may have used up memory that the session can't give back.
    if !matches!(reply, Ok(Ok(Trial { outcome: Ok(_), .. }))) {
        process.end();
    }
    match reply {
        Ok(trial) => {
            trial.map(Ok).map_err(|report| format!("an input of exercise `{}` fails:\n{report}", exercise.name))
        }
        Err(stopped) => Ok(Err(stopped)),
    }
}

fn run(process: &mut Process, code: &str) -> Result<Vec<Exchange>> {
    let stopped = |why| vec![Exchange { code: code.into(), outputs: vec![], error: Some(format!("The code {why}.")) }];
    Ok(process.ask(&Request::Run(code.into()))?.unwrap_or_else(stopped))
}
