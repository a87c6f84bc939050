//! `burin learn` shows a lesson in the terminal, and stops at each exercise for an answer.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use burin_course::{Exchange, Lesson, Marker, Mistake, Part, Progress, Result, Verdict};
use burin_eval_core::{Capture, Interrupt, Setup, decode};
use burin_languages::Hosted;
use crossterm::style::Stylize;

use super::say;
use crate::console;
use crate::page::{Page, columns, printable};
use crate::repl::LineEditor;

const PROMPT: &str = "  ››› ";
const INDENT: &str = "      ";

const COMMANDS: &str = "\
Type an answer and press Enter. A wrong one costs nothing, and the Up key brings it back.

| Command | What it does |
|---|---|
| `]hint` | Gives the next hint and, after the last, a model solution |
| `]try CODE` | Runs code without marking it |
| `]help X` | Explains a glyph, and says how to type it |
| `]skip`, `]back` | Goes to the next exercise, or the one before |
| `]quit` | Leaves, as Ctrl-D does. Your progress is kept |";

#[derive(clap::Args)]
pub struct Arguments {
    /// A lesson's number, or a teacher's file. Without it, the first lesson that you haven't finished
    #[arg(value_name = "N")]
    lesson: Option<PathBuf>,
    /// Print a line for each lesson, with your progress
    #[arg(long, conflicts_with = "lesson")]
    list: bool,
}

pub fn main(lang: Option<&str>, arguments: &Arguments) -> Result<()> {
    let progress = Progress::load();
    progress.fault().into_iter().for_each(console::warn);
    if let Some(name) = &arguments.lesson {
        return Sitting::new(super::lesson(lang, name)?, progress)?.run();
    }
    let language = crate::language(lang, None);
    let lessons = burin_course::lessons(language);
    if lessons.is_empty() {
        return Err(format!("{} has no built-in lessons", language.records.title));
    }
    match lessons.iter().find(|lesson| progress.solved(lesson) < lesson.exercises.len()) {
        _ if arguments.list => say(&list(&lessons, &progress)),
        Some(lesson) => Sitting::new(lesson.clone(), progress)?.run(),
        None => say("You have solved every exercise. `burin learn N` takes a lesson again."),
    }
}

fn list(lessons: &[Arc<Lesson>], progress: &Progress) -> String {
    let row = |(at, lesson): (usize, &Arc<Lesson>)| {
        let score = format!("{} of {} solved", progress.solved(lesson), lesson.exercises.len());
        vec![format!("{:>2}", at + 1), lesson.title.clone(), score]
    };
    columns(&lessons.iter().enumerate().map(row).collect::<Vec<_>>(), "  ")
}

/// One run of one lesson.
struct Sitting {
    lesson: Arc<Lesson>,
    marker: Marker,
    progress: Progress,
    keyboard: Keyboard,
    /// What each part shows.
    examples: Vec<Vec<Exchange>>,
}

/// Where the learner goes from an exercise.
enum Move {
    On,
    Back,
    Out,
}

impl Sitting {
    fn new(lesson: Arc<Lesson>, progress: Progress) -> Result<Self> {
        let marker = super::marker(lesson.clone())?;
        Ok(Self { keyboard: Keyboard::new(lesson.language), examples: marker.examples()?, lesson, marker, progress })
    }

    fn run(mut self) -> Result<()> {
        let lesson = self.lesson.clone();
        let places = lesson.parts.iter().enumerate().filter(|(_, part)| matches!(part, Part::Exercise(_)));
        let places: Vec<_> = places.map(|(place, _)| place).collect();
        let mut at = (0..places.len()).find(|&at| !self.progress.record(&lesson, at).solved).unwrap_or(0);
        if at > 0 {
            let news = format!("You stopped at exercise {}. `]back` returns to the ones before.", at + 1);
            paragraph(&Page::new().prose(&format!("# {}\n\n{news}", lesson.title)))?;
        }
        loop {
            let start = at.checked_sub(1).map_or(0, |before| places[before] + 1);
            (start..places.get(at).copied().unwrap_or(lesson.parts.len())).try_for_each(|part| self.show(part))?;
            let Some(&place) = places.get(at) else { return self.take_leave(true) };
            match self.exercise(at, place)? {
                Move::On => at += 1,
                Move::Back => at = at.saturating_sub(1),
                Move::Out => return self.take_leave(false),
            }
        }
    }

    fn show(&self, part: usize) -> Result<()> {
        match &self.lesson.parts[part] {
            Part::Prose(text) => paragraph(&Page::new().prose(text)),
            _ => paragraph(&transcript(&self.examples[part], true)),
        }
    }

    /// `place` is the exercise's position among the parts.
    fn exercise(&mut self, at: usize, place: usize) -> Result<Move> {
        let (lesson, page) = (self.lesson.clone(), Page::new());
        let record = self.progress.record(&lesson, at);
        let title = page.paint(&format!("Exercise {} of {}", at + 1, lesson.exercises.len()), Stylize::bold);
        let solved = if record.solved { ", which you have solved" } else { "" };
        say(&format!("{title}{solved}   {}", page.paint("]hint  ]try CODE  ]skip  ]help  ]quit", Stylize::dim)))?;
        let mut draft = if record.answer.is_empty() { lesson.exercises[at].start.clone() } else { record.answer };
        loop {
            let Some(typed) = self.keyboard.read(&draft)? else { return Ok(Move::Out) };
            // A command may be typed straight after the draft, which then comes back.
            let line = typed.strip_prefix(&draft).filter(|rest| is_command(rest.trim())).unwrap_or(&typed).trim();
            if !is_command(line) {
                draft.clear();
            }
            let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            // Someone who is lost types a word without its bracket.
            match (&*word.trim_start_matches(']').to_lowercase(), rest) {
                _ if line.is_empty() => {}
                ("quit" | "exit", "") => return Ok(Move::Out),
                ("skip", "") => return say("").map(|()| Move::On),
                ("back", "") => return say("").map(|()| Move::Back),
                ("hint", "") => self.hint(at)?,
                ("help" | "try" | "?", "") => paragraph(&page.prose(COMMANDS))?,
                ("help", topic) => self.explain(topic)?,
                ("try", code) if is_command(word) => self.try_out(place, code)?,
                (_, "") if is_command(word) => paragraph(&page.prose(COMMANDS))?,
                _ if is_command(word) => self.try_out(place, line)?,
                _ if self.answer(at, line)? => return self.keyboard.pause(),
                _ => {}
            }
        }
    }

    fn try_out(&self, place: usize, code: &str) -> Result<()> {
        paragraph(&transcript(&self.marker.try_out(place, code)?, false))
    }

    /// A help page is in Markdown.
    fn explain(&self, topic: &str) -> Result<()> {
        let exchanges = self.marker.try_out(0, &format!("]help {topic}"))?;
        match exchanges.iter().flat_map(|it| &it.outputs).next() {
            Some(shown) => paragraph(&Page::new().prose(&shown.text)),
            None => paragraph(&transcript(&exchanges, false)),
        }
    }

    fn hint(&mut self, at: usize) -> Result<()> {
        let seen = self.progress.record(&self.lesson, at).hints;
        self.save(|progress, lesson| progress.take_help(lesson, at));
        let (exercise, page) = (&self.lesson.exercises[at], Page::new());
        let count = exercise.hints.len();
        match exercise.hints.get(seen) {
            Some(hint) => {
                let next = if seen + 1 == count { "\n\nAnother `]hint` shows a model solution." } else { "" };
                paragraph(&page.prose(&format!("**Hint {} of {count}.** {hint}{next}", seen + 1)))
            }
            None => paragraph(&format!("A model solution, for you to type in:\n{}", code(&exercise.solution))),
        }
    }

    /// Gives whether it is right.
    fn answer(&mut self, at: usize, answer: &str) -> Result<bool> {
        let verdict = self.marker.mark(at, answer)?;
        let is_right = matches!(verdict, Verdict::Right { .. });
        self.save(|progress, lesson| progress.keep_answer(lesson, at, answer, is_right));
        match verdict {
            Verdict::Wrong(mistake) => paragraph(&explanation(*mistake))?,
            Verdict::Right { inputs, shown } => {
                let (solution, right) =
                    (&self.lesson.exercises[at].solution, Page::new().paint("Right", Stylize::green));
                let reach = if inputs > 1 { format!(", on all {inputs} inputs") } else { String::new() };
                say(&format!("{}\n{right}{reach}.", printable(&shown.text)))?;
                if answer != solution {
                    say(&format!("Compare it with the model solution:\n{}", code(solution)))?;
                }
            }
        }
        Ok(is_right)
    }

    /// A fault is told once, when it first happens.
    fn save(&mut self, change: impl FnOnce(&mut Progress, &Lesson)) {
        let was_sound = self.progress.fault().is_none();
        change(&mut self.progress, &self.lesson);
        self.progress.fault().into_iter().filter(|_| was_sound).for_each(console::warn);
    }

    fn take_leave(&self, is_at_end: bool) -> Result<()> {
        let (solved, count) = (self.progress.solved(&self.lesson), self.lesson.exercises.len());
        let lessons = burin_course::lessons(self.lesson.language);
        let next = match lessons.iter().position(|it| it.id == self.lesson.id) {
            Some(at) if !is_at_end && solved < count => format!(" `burin learn {}` carries on from here.", at + 1),
            Some(at) if at + 1 < lessons.len() => {
                format!(" Next is `burin learn {}`: {}.", at + 2, lessons[at + 1].title)
            }
            _ => String::new(),
        };
        say(&Page::new().prose(&format!("You have solved {solved} of this lesson's {count} exercises.{next}")))
    }
}

fn is_command(text: &str) -> bool {
    text.strip_prefix(']').is_some_and(|name| name.starts_with(char::is_alphabetic))
}

fn paragraph(text: &str) -> Result<()> {
    say(&format!("{text}\n"))
}

fn code(text: &str) -> String {
    let lines = printable(text).lines().map(|line| Page::new().paint(line, Stylize::dark_cyan)).collect::<Vec<_>>();
    textwrap::indent(&lines.join("\n"), INDENT)
}

/// As in the REPL, code is indented and its results aren't.
fn transcript(exchanges: &[Exchange], has_code: bool) -> String {
    let mut lines = Vec::new();
    for exchange in exchanges {
        lines.extend(has_code.then(|| code(&exchange.code)));
        lines.extend(exchange.outputs.iter().map(|it| &it.text).chain(&exchange.error).map(|text| printable(text)));
    }
    lines.join("\n")
}

fn explanation(Mistake { summary, input, check, results, lints }: Mistake) -> String {
    let page = Page::new();
    let mut blocks =
        vec![page.wrap(&format!("{} {}", page.paint("Not yet.", Stylize::red), printable(&summary)), "", "")];
    let rows = input.iter().map(|(name, text)| vec![format!("  {name}"), "is".into(), printable(text)]);
    let rows: Vec<_> = rows.collect();
    blocks.extend((!rows.is_empty()).then(|| format!("The smallest input that shows it:\n{}", columns(&rows, " "))));
    blocks.extend(check.map(|check| format!("What was run after your answer:\n{}", code(&check))));
    blocks.extend(results.map(|(expected, actual)| page.compare([("Expected", &expected), ("Yours", &actual)])));
    blocks.extend(lints.iter().map(|lint| page.wrap(&format!("Note: {}", printable(lint)), "", "  ")));
    blocks.join("\n\n")
}

/// Where answers come from.
struct Keyboard {
    /// There is none for piped input.
    editor: Option<LineEditor>,
    needs_more_lines: fn(&str) -> bool,
}

impl Keyboard {
    fn new(language: &'static Hosted) -> Self {
        let session = (language.start)(Setup::new(Capture::default(), Interrupt::default()));
        let is_typed = io::stdin().is_terminal() && io::stdout().is_terminal();
        Self {
            editor: is_typed.then(|| LineEditor::new(language, &*session)),
            needs_more_lines: session.needs_more_lines(),
        }
    }

    /// The next input, which starts as `draft`, or `None` at the end of them.
    fn read(&mut self, draft: &str) -> Result<Option<String>> {
        if let Some(editor) = &mut self.editor {
            return editor.read(PROMPT, &printable(draft)).map_err(|error| error.message.clone());
        }
        if !draft.is_empty() {
            say(&code(draft))?;
        }
        let input = console::read_input(self.needs_more_lines);
        let input = input.and_then(|bytes| bytes.map(|bytes| decode("this input", Ok(bytes))).transpose());
        let Some(input) = input.map_err(|error| error.message.clone())? else { return Ok(None) };
        let input = input.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        // No terminal has echoed it.
        say(&format!("{PROMPT}{}", printable(input.trim_end()))).map(|()| Some(input))
    }

    /// Lets a person read a verdict before more of the lesson pushes it off the screen.
    fn pause(&self) -> Result<Move> {
        if self.editor.is_some() {
            super::write(&Page::new().paint("Press Enter to go on. ", Stylize::dim))?;
            let line = console::read_line().map_err(|error| error.message.clone())?;
            if line.is_none_or(|line| line.trim_ascii().ends_with(b"quit")) {
                return say("").map(|()| Move::Out);
            }
        }
        say("").map(|()| Move::On)
    }
}
