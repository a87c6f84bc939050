//! The REPL: a line editor for a person at a terminal, and a plain loop for piped input.

mod complete;
mod typing;

use std::borrow::Cow;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

use burin_eval_core::{ErrorKind, Result, Sandbox, Session, Setup, bail, decode, error};
use burin_keyboards::{InputMethod, Settings};
use burin_languages::Hosted;
use reedline::{
    ColumnarMenu, FileBackedHistory, MenuBuilder, PromptEditMode, PromptHistorySearch, Reedline, ReedlineMenu, Signal,
    ValidationResult, Validator,
};

use self::complete::{Completer, Preview};
use crate::console::{self, Console, Input};

const SOURCE_NAME: &str = "<repl>";

/// Input is indented and results aren't, so a session reads as a transcript.
const PROMPT: &str = "      ";
const CONTINUATION: &str = "    · ";

const DIRECTIONS: &str = "]help explains, and Ctrl-D leaves";

const MENU: &str = "completions";
const HISTORY_ENTRIES: usize = 10_000;

pub fn main(language: &'static Hosted, sandbox: Option<Sandbox>) -> ExitCode {
    let outcome = if io::stdin().is_terminal() && io::stdout().is_terminal() {
        typed(language, sandbox)
    } else {
        piped(language, sandbox)
    };
    outcome.unwrap_or_else(|error| console::end(&error))
}

fn piped(language: &Hosted, sandbox: Option<Sandbox>) -> Result<ExitCode> {
    let interrupt = console::interrupt_or_exit();
    let mut session = crate::start(language, sandbox, Setup::new(Console::new(Input::Taken, &[]), interrupt.clone()));
    let mut status = ExitCode::SUCCESS;
    while let Some(input) = console::read_input(session.needs_more_lines())? {
        match decode("this input", Ok(input)).and_then(|text| session.run(SOURCE_NAME, &text)) {
            Err(error) if matches!(error.kind, ErrorKind::Interrupt | ErrorKind::Exit) => return Err(error),
            Err(error) => {
                interrupt.clear();
                status = console::end(&error);
            }
            Ok(()) => {}
        }
    }
    Ok(status)
}

fn typed(language: &'static Hosted, sandbox: Option<Sandbox>) -> Result<ExitCode> {
    let (mut console, interrupt) = (Console::new(Input::Typed, &[]), console::on_interrupt(|_| {}));
    let mut session =
        crate::start(language, sandbox, Setup { interactive: true, ..Setup::new(console.clone(), interrupt.clone()) });
    let settings = Settings::load().inspect_err(|message| console::warn(message)).unwrap_or_default();
    let method = InputMethod::new(language.records, &settings);
    println!(
        "Burin {}, {}. {}name types a glyph, {DIRECTIONS}.",
        env!("CARGO_PKG_VERSION"),
        language.records.title,
        settings.prefix
    );
    let mut editor = editor(language, &method);
    loop {
        editor = prepare(editor, &*session, language, &method);
        match editor.read_line(&Prompt(PROMPT.into())).map_err(unusable)? {
            Signal::Success(text) => {
                // History is a convenience, so a full disk shouldn't end the session.
                _ = editor.sync_history();
                interrupt.clear();
                let outcome = session.run(SOURCE_NAME, &text);
                // The terminal echoes Ctrl-C where the cursor is.
                if interrupt.check().is_err_and(|pending| pending.kind.is_cancellation()) {
                    println!();
                }
                console.end_line()?;
                match outcome {
                    Err(error) if error.kind == ErrorKind::Exit => return Err(error),
                    Err(error) if is_lost(&text) => _ = console::end(&error.with_hint(DIRECTIONS)),
                    outcome => outcome.unwrap_or_else(|error| _ = console::end(&error)),
                }
            }
            Signal::CtrlD => return Ok(ExitCode::SUCCESS),
            _ => {}
        }
    }
}

/// Whether an input is how other REPLs give help or end.
fn is_lost(input: &str) -> bool {
    ["help", "exit", "quit", "off"].contains(&&*input.trim().trim_matches(['(', ')', ']', ':']).to_lowercase())
}

fn editor(language: &Hosted, method: &InputMethod) -> Reedline {
    let (keys, watcher) = typing::new(method.clone());
    let menu = ColumnarMenu::default().with_name(MENU).with_marker("");
    let editor = Reedline::create()
        .use_bracketed_paste(true)
        .with_edit_mode(Box::new(keys))
        .with_highlighter(Box::new(watcher))
        .with_status_line(Box::new(Preview(method.clone())))
        .with_menu(ReedlineMenu::EngineCompleter(Box::new(menu)))
        .with_quick_completions(true);
    let file = dirs::data_local_dir().map(|it| it.join("burin").join(format!("{}.history", language.records.name)));
    match file.map(|file| FileBackedHistory::with_file(HISTORY_ENTRIES, file)) {
        Some(Ok(history)) => editor.with_history(Box::new(history)),
        _ => editor,
    }
}

/// Tells the editor what the last input may have changed.
fn prepare(editor: Reedline, session: &dyn Session, language: &'static Hosted, method: &InputMethod) -> Reedline {
    let completer = Completer { language: language.records, method: method.clone(), names: session.names() };
    editor.with_completer(Box::new(completer)).with_validator(Box::new(Unfinished(session.needs_more_lines())))
}

/// The REPL's editor, for another command that asks for code.
pub struct LineEditor(Reedline);

impl LineEditor {
    pub fn new(language: &'static Hosted, session: &dyn Session) -> Self {
        let settings = Settings::load().inspect_err(|message| console::warn(message)).unwrap_or_default();
        let method = InputMethod::new(language.records, &settings);
        Self(prepare(editor(language, &method), session, language, &method))
    }

    /// An input that starts as `draft`, or `None` after Ctrl-D. Ctrl-C gives an empty one.
    pub fn read(&mut self, prompt: &str, draft: &str) -> Result<Option<String>> {
        self.0.run_edit_commands(&[reedline::EditCommand::InsertString(draft.into())]);
        Ok(match self.0.read_line(&Prompt(prompt.into())).map_err(unusable)? {
            Signal::Success(text) => Some(text),
            Signal::CtrlD => None,
            _ => Some(String::new()),
        })
    }
}

/// Reads a line for the running program. `prompt` is on the screen already, and the editor draws over it.
pub fn ask(prompt: String) -> Result<Option<String>> {
    print!("\r");
    let mut editor = Reedline::create().use_bracketed_paste(true).with_ansi_colors(false);
    match editor.read_line(&Prompt(prompt)).map_err(unusable)? {
        Signal::Success(line) => Ok(Some(line)),
        Signal::CtrlD => Ok(None),
        _ => bail!(Interrupt, "stopped on request"),
    }
}

fn unusable(fault: io::Error) -> burin_eval_core::Error {
    error!(Io, "the terminal can't be read: {fault}")
}

struct Unfinished(fn(&str) -> bool);

impl Validator for Unfinished {
    fn validate(&self, text: &str) -> ValidationResult {
        if self.0(text) { ValidationResult::Incomplete } else { ValidationResult::Complete }
    }
}

struct Prompt(String);

impl reedline::Prompt for Prompt {
    fn render_prompt_left(&self) -> Cow<'_, str> {
        Cow::from(&self.0)
    }

    fn render_prompt_right(&self) -> Cow<'_, str> {
        Cow::default()
    }

    fn render_prompt_indicator(&self, _: PromptEditMode) -> Cow<'_, str> {
        Cow::default()
    }

    fn render_prompt_multiline_indicator(&self) -> Cow<'_, str> {
        CONTINUATION.into()
    }

    fn render_prompt_history_search_indicator(&self, search: PromptHistorySearch) -> Cow<'_, str> {
        format!("(search: {}) ", search.term).into()
    }
}
