//! `burin fmt`: formats files in place, or standard input.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use burin_eval_core::{Result, Site, error};
use burin_ide_core::{Edit, SyntaxError};

use crate::console;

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

/// A file that can't be formatted is reported, and the rest are still done.
pub fn main(lang: Option<&str>, arguments: &Arguments) -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in arguments.paths.iter().flat_map(|path| burin_languages::source_files(path)) {
        match path.map_err(|message| error!(Io, "{message}")).and_then(|path| file(lang, &path, arguments)) {
            Ok(true) => {}
            Ok(false) => status = ExitCode::FAILURE,
            Err(error) => status = console::fail(&error.report()),
        }
    }
    status
}

/// Gives whether the file is formatted afterwards.
fn file(lang: Option<&str>, path: &Path, arguments: &Arguments) -> Result<bool> {
    let is_piped = path == Path::new("-");
    let (name, text) = console::read_source(path)?;
    let language = crate::language(lang, Some(path)).language;
    let refusal = |text: &str, SyntaxError { message, range, .. }| {
        let mut error = error!(Syntax, "{message}");
        error.sites.push(Site { range: range.into(), ..Site::whole(&name, text) });
        error
    };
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
