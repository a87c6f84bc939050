//! `burin fmt`: formats files in place, or standard input.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use burin_eval_core::{Result, error};
use burin_ide_core::Edit;

use crate::{console, files};

#[derive(clap::Args)]
pub struct Arguments {
    /// Change nothing: list the files that aren't formatted, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
    /// Turn ASCII spellings into glyphs, in a language that has both
    #[arg(long, conflicts_with = "ascii")]
    glyphs: bool,
    /// Turn glyphs into their ASCII spellings, in a language that has both
    #[arg(long)]
    ascii: bool,
    /// Files or folders, or - to format standard input to standard output
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

pub fn main(lang: Option<&str>, arguments: &Arguments) -> ExitCode {
    files::for_each_source(&arguments.paths, |path| file(lang, path, arguments))
}

/// Gives whether the file is formatted afterwards.
fn file(lang: Option<&str>, path: &Path, arguments: &Arguments) -> Result<bool> {
    let is_piped = path == Path::new("-");
    let (name, text) = files::read_source(path)?;
    let language = crate::language(lang, Some(path)).language;
    let refusal = |text: &str, fault| files::syntax_error(&name, text, fault);
    let is_respelled = arguments.ascii || arguments.glyphs;
    let edits = if is_respelled { language.respell(&text, arguments.ascii) } else { Ok(Vec::new()) };
    let respelled = Edit::apply(&text, &edits.map_err(|fault| refusal(&text, fault))?);
    let formatted = Edit::apply(&respelled, &language.format(&respelled).map_err(|fault| refusal(&respelled, fault))?);
    match (arguments.check, is_piped) {
        (false, true) => console::write(&formatted, "")?,
        _ if formatted == *text => {}
        (true, _) => return console::write(&name, "\n").map(|()| false),
        (false, false) => burin_languages::save(path, formatted.as_bytes())
            .map_err(|fault| error!(Io, "{name} can't be written, so it is unchanged: {fault}"))?,
    }
    Ok(true)
}
