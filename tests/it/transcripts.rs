//! Runs transcripts on both routes: the files in `tests/cases`, and the examples on the help pages and in the manual.
//!
//! A line indented by six spaces is input, and continues on the next lines while it is incomplete. The lines after it
//! are its warnings and what it shows. An error is the first line of its report, or just the part before the colon.
//! A comment at the margin is the title of a new case, which starts in a cleared session. Spaces at the end of a line
//! don't count.

use std::fs;

use burin_eval_core::{Capture, Interrupt, Setup};
use burin_languages::{ALL, Hosted, Match};

use crate::support::{ROUTES, Worker, assert_none, files, root};

const INDENT: &str = "      ";

#[test]
fn cases_hold_when_interpreted() {
    check(ROUTES[0], cases);
}

#[test]
fn cases_hold_when_compiled() {
    check(ROUTES[1], cases);
}

#[test]
fn help_examples_give_their_stated_results() {
    ROUTES.into_iter().for_each(|route| check(route, help_examples));
}

#[test]
fn idioms_give_their_stated_results() {
    check(ROUTES[0], idioms);
}

#[test]
fn the_manual_gives_its_stated_results() {
    // The manual shows what a user sees, with no route forced.
    check("", manual);
}

#[test]
fn a_transcript_that_differs_is_reported() {
    let mut runner = Runner::new(&ALL[0], ROUTES[0]);
    let mut faults = |text: &str| runner.run(&Transcript { origin: "here".into(), text: text.into() });
    assert_eq!(faults("      (1\n      )\n1\n      x\nVALUE ERROR\n      1e7⍪⊃[[1]]\n10000000\n       1\n"), [""; 0]);
    assert_eq!(faults("      1+1\n3\n"), ["here:1\n      1+1\nexpected:\n3\nactual:\n2\n"]);
    for wrong in ["      1\n", "      x←1\n1\n", "      1\n1\n2\n", "      x←1\n\n⍝ Next\n      x\n1\n", "1\n"] {
        assert_eq!(faults(wrong).len(), 1, "{wrong}");
    }
}

struct Transcript {
    origin: String,
    text: String,
}

fn check(route: &str, transcripts: fn(&Hosted) -> Vec<Transcript>) {
    assert_none(ALL.iter().flat_map(|language| {
        transcripts(language).into_iter().flat_map(|transcript| Runner::new(language, route).run(&transcript))
    }));
}

fn cases(language: &Hosted) -> Vec<Transcript> {
    let paths = files(&root().join("tests/cases"), language.records.extension);
    assert!(!paths.is_empty(), "{} has no cases", language.records.title);
    let read = |path| fs::read_to_string(path).unwrap();
    paths.iter().map(|path| Transcript { origin: path.display().to_string(), text: read(path) }).collect()
}

fn help_examples(language: &Hosted) -> Vec<Transcript> {
    let page = |meaning: &burin_glyphs::Meaning| Transcript {
        origin: format!("the examples of {}", meaning.spelling),
        text: as_cases(language, meaning.examples()),
    };
    language.records.meanings.iter().map(page).collect()
}

fn idioms(language: &Hosted) -> Vec<Transcript> {
    let examples: Vec<_> = language.language.idioms().iter().map(|it| Match::from(it).example).collect();
    vec![Transcript { origin: "the idioms".into(), text: as_cases(language, examples.iter().map(String::as_str)) }]
}

/// The code blocks of the README and the manual that are in the language, and start with input.
fn manual(language: &Hosted) -> Vec<Transcript> {
    let page = |path: std::path::PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        let blocks = blocks.filter(|(tag, block)| *tag == language.records.name && block.starts_with(INDENT));
        let text = as_cases(language, blocks.map(|(_, block)| block));
        Transcript { origin: format!("the examples in {}", path.display()), text }
    };
    let readme = Some(root().join("README.md")).filter(|path| path.exists());
    files(&root().join("docs"), "md").into_iter().chain(readme).map(page).collect()
}

fn as_cases<'a>(language: &Hosted, blocks: impl Iterator<Item = &'a str>) -> String {
    blocks.map(|block| format!("{} Example\n{block}\n", language.records.comment)).collect()
}

struct Runner {
    worker: Worker,
    comment: &'static str,
    needs_more_lines: fn(&str) -> bool,
}

impl Runner {
    fn new(language: &Hosted, route: &str) -> Self {
        let session = (language.start)(Setup::new(Capture::default(), Interrupt::default()));
        let worker = Worker::start(language.records.name, route);
        Self { worker, comment: language.records.comment, needs_more_lines: session.needs_more_lines() }
    }

    /// A description of each input that shows something else.
    fn run(&mut self, transcript: &Transcript) -> Vec<String> {
        let lines: Vec<_> = transcript.text.lines().map(str::trim_end).collect();
        let (mut faults, mut rest) = (Vec::new(), &lines[..]);
        while let [first, after @ ..] = rest {
            let place = format!("{}:{}", transcript.origin, lines.len() - rest.len() + 1);
            if first.starts_with(INDENT) {
                let input = rest.split_off(..self.input_length(rest)).unwrap();
                let shown = self.worker.shown(&source(input));
                // Output can be indented as far as input is, so only the right output says where it ends.
                let right = shown.lines().count();
                let is_right =
                    rest.get(..right).is_some_and(|it| agree(it, &shown)) && self.output(&rest[right..]) == 0;
                let expected = rest.split_off(..if is_right { right } else { self.output(rest) }).unwrap();
                if !is_right {
                    let [input, expected] = [input, expected].map(|lines| lines.join("\n"));
                    faults.push(format!("{place}\n{input}\nexpected:\n{expected}\nactual:\n{shown}\n"));
                }
                continue;
            }
            if first.starts_with(self.comment) {
                self.worker.shown("]clear");
            } else if !first.is_empty() {
                faults.push(format!("{place}: this line follows no input"));
            }
            rest = after;
        }
        faults
    }

    /// How many lines the input at the start has. One that never becomes complete has one.
    fn input_length(&self, lines: &[&str]) -> usize {
        let most = lines.iter().take_while(|line| line.is_empty() || line.starts_with(INDENT)).count();
        (1..=most).find(|&count| !(self.needs_more_lines)(&source(&lines[..count]))).unwrap_or(1)
    }

    /// How many lines of output come before the next input or title.
    fn output(&self, lines: &[&str]) -> usize {
        let count =
            lines.iter().take_while(|line| !line.starts_with(INDENT) && !line.starts_with(self.comment)).count();
        lines[..count].iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)
    }
}

fn source(lines: &[&str]) -> String {
    lines.iter().map(|line| line.strip_prefix(INDENT).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

fn agree(expected: &[&str], shown: &str) -> bool {
    let is_kind = |line: &str| {
        line.ends_with(" ERROR")
            || (line.contains("error[") && line.ends_with(']'))
            || ["INTERRUPT", "TIMEOUT"].contains(&line)
    };
    expected.iter().zip(shown.lines()).all(|(expected, shown)| {
        shown.trim_end() == *expected || (is_kind(expected) && shown.starts_with(&format!("{expected}:")))
    })
}
