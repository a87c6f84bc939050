//! The process in which answers run. The program starts itself with [`FLAG`], and that copy calls [`serve`].

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::process::{self, ExitCode};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use burin_eval_core::worker::write_line;
use burin_eval_core::{
    Capture, Entry, Error, Interrupt, Job, Output, OutputKind, RANDOM_KEY, Sandbox, Session, Setup, State, Task, stack,
};
use burin_ide_core::{Database, Edit, Role, TextRange, TextSize};
use burin_languages::Hosted;

use crate::Result;
use crate::protocol::{Attempt, Exchange, Inspection, Request, Shown, Start, Trial};

/// The only argument of the process.
pub const FLAG: &str = "--answer-sandbox";

/// For one piece of code on one input. Several submissions run at once, so each gets less than a lone program would.
const LIMITS: Sandbox =
    Sandbox { time: Duration::from_secs(2), memory: 512 << 20, output: 4 << 20, on_overrun: |_| process::exit(1) };

/// Where the report of an error is cut. A program chooses its own message.
const MAX_REPORT: usize = 2000;

/// Answers requests until standard input ends.
pub fn serve() -> ExitCode {
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        // The marker has gone, so nobody is left to stop an answer that runs for ever.
        process::exit(0);
    });
    match stack::run(move || reply_to(&lines)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn reply_to(lines: &Receiver<String>) -> io::Result<()> {
    let (out, start) = (&mut io::stdout(), lines.recv().map_err(io::Error::other)?);
    let runner = Runner::new(serde_json::from_str(&start)?);
    write_line(out, &runner.as_ref().map(drop))?;
    let mut runner = runner.map_err(io::Error::other)?;
    for line in lines {
        match serde_json::from_str(&line)? {
            Request::Try(attempt) => write_line(out, &runner.trial(attempt))?,
            Request::Run(code) => write_line(out, &runner.run(&code))?,
            Request::Inspect { before, answer, after } => write_line(out, &runner.inspect(&before, &answer, &after))?,
        }
    }
    Ok(())
}

struct Runner {
    language: &'static Hosted,
    session: Box<dyn Session>,
    capture: Capture,
    path: Option<PathBuf>,
    /// The state that the data cells left, by key.
    data: HashMap<String, Entry>,
}

impl Runner {
    /// The data cells are the teacher's, and may read files. Nothing after them can.
    fn new(Start { language, path, data }: Start) -> Result<Self> {
        let language = burin_languages::choose(Some(&language), None)?;
        let capture = Capture::default();
        let session = LIMITS.limit(language.start, Setup::new(capture.clone(), Interrupt::default()));
        let mut runner = Self { language, session, capture, path, data: HashMap::new() };
        for code in data {
            runner.reset(0);
            let run = runner.session.run_cell(&code);
            run.outcome.map_err(|error| format!("a data cell fails:\n{}", report(&error)))?;
            runner.data.extend(run.writes.into_iter().map(|entry| (entry.key.clone(), entry)));
        }
        // Each input has a seed of its own, which a stream that the data left would replace.
        runner.data.retain(|key, _| key != RANDOM_KEY);
        runner.reset(0);
        runner.session.seal();
        Ok(runner)
    }

    fn reset(&mut self, seed: u64) {
        self.session.restore(&State { entries: self.data.values().collect(), seed, path: self.path.as_deref() });
        self.capture.take();
    }

    /// An error is the fault of the setup.
    fn trial(&mut self, Attempt { seed, setup, answer, check, shows }: Attempt) -> Result<Trial> {
        self.reset(seed);
        let run = self.session.run_cell(&setup);
        run.outcome.map_err(|error| report(&error))?;
        let mut names: Vec<_> = run.writes.into_iter().filter_map(|entry| Some(entry.listing?.name)).collect();
        names.retain(|name| shows && !name.starts_with('_'));
        names.sort();
        let input = names.into_iter().map(|name| (name.clone(), self.display(name, None).unwrap_or_default()));
        Ok(Trial { input: input.collect(), outcome: self.result(answer, check, shows) })
    }

    fn result(&mut self, answer: String, check: Option<String>, shows: bool) -> Result<(String, Shown)> {
        let mut value = String::new();
        for code in [Some(answer), check].into_iter().flatten() {
            let job = Job { bindings: Default::default(), task: Some(Task::Code(code)), echo: shows };
            value = self.session.answer(&job).map_err(|error| report(&error))?;
        }
        if !shows {
            return Ok((value, Shown::default()));
        }
        let last = self.outputs().pop().unwrap_or_default();
        // An assignment displays nothing, and an answer may have changed the settings, so the value is shown afresh.
        self.reset(0);
        let text = serde_json::from_str(&value).ok().and_then(|value| self.display("result".into(), Some(value)));
        Ok((value, Shown { text: text.unwrap_or(last.text), ..last }))
    }

    /// How a name displays, after it is bound to a value if there is one.
    fn display(&mut self, name: String, value: Option<serde_json::Value>) -> Option<String> {
        if let Some(value) = value {
            let bindings = [(name.clone(), value)].into_iter().collect();
            self.session.answer(&Job { bindings, task: None, echo: false }).ok()?;
        }
        self.session.run("<input>", &name).ok()?;
        self.capture.take().pop().map(|output| output.text)
    }

    /// Runs statements one at a time, as the REPL would, up to the first that fails.
    fn run(&mut self, code: &str) -> Vec<Exchange> {
        let mut exchanges = Vec::new();
        for code in statements(code, self.session.needs_more_lines()) {
            let error = self.session.run("<input>", &code).err().map(|error| report(&error));
            let has_failed = error.is_some();
            exchanges.push(Exchange { code, outputs: self.outputs(), error });
            if has_failed {
                break;
            }
        }
        exchanges
    }

    fn outputs(&self) -> Vec<Shown> {
        self.capture.take().into_iter().filter(|output| output.kind != OutputKind::Warning).map(shown).collect()
    }

    fn inspect(&self, before: &str, answer: &str, after: &str) -> Inspection {
        let mut db = Database::new(PathBuf::new(), |_| None);
        let alone = db.set_text("answer", answer);
        let whole = db.set_text("exercise", format!("{before}{answer}\n{after}"));
        let tools = self.language.language;
        let comments = tools.highlights(&db, alone).into_iter().filter(|it| it.role == Role::Comment);
        let removals: Vec<_> = comments.map(|it| Edit { range: it.range, text: String::new() }).collect();
        let range = TextRange::at(TextSize::of(before), TextSize::of(answer));
        let lints = tools.diagnostics(&db, whole).iter().filter(|it| range.contains(it.range.start()));
        // An answer may well end by naming its result.
        let lints = lints.filter(|it| it.code != "unused-name");
        let lints = lints.map(|it| it.hint.iter().fold(it.message.clone(), |text, hint| format!("{text}: {hint}")));
        Inspection { code: Edit::apply(answer, &removals), lints: lints.collect() }
    }
}

fn statements(code: &str, needs_more_lines: fn(&str) -> bool) -> Vec<String> {
    let mut statements = Vec::<String>::new();
    for line in code.lines() {
        match statements.last_mut() {
            Some(open) if needs_more_lines(open) => open.extend(["\n", line]),
            _ if line.trim().is_empty() => {}
            _ => statements.push(line.into()),
        }
    }
    statements
}

fn shown(Output { text, rich, .. }: Output) -> Shown {
    Shown { text, svg: rich.into_iter().find(|(mime, _)| mime == "image/svg+xml").map(|(_, svg)| svg) }
}

fn report(error: &Error) -> String {
    let mut report = error.report();
    if report.len() > MAX_REPORT {
        report.replace_range(report.floor_char_boundary(MAX_REPORT).., "…");
    }
    report
}
