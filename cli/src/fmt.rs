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
    /// Files or folders, or - to format standard input to standard output
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

/// A file that can't be formatted is reported, and the rest are still done.
pub fn main(lang: Option<&str>, arguments: &Arguments) -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in arguments.paths.iter().flat_map(|path| burin_languages::source_files(path)) {
        match path.map_err(|message| error!(Io, "{message}")).and_then(|path| file(lang, &path, arguments.check)) {
            Ok(true) => {}
            Ok(false) => status = ExitCode::FAILURE,
            Err(error) => status = console::fail(&error.report()),
        }
    }
    status
}

/// Gives whether the file is formatted afterwards.
fn file(lang: Option<&str>, path: &Path, only_check: bool) -> Result<bool> {
    let is_piped = path == Path::new("-");
    let (name, text) = console::read_source(path)?;
    let edits = crate::language(lang, Some(path)).language.format(&text).map_err(
        |SyntaxError { message, range, .. }| {
            let mut error = error!(Syntax, "{message}");
            error.sites.push(Site { range: range.into(), ..Site::whole(&name, &text) });
            error
        },
    )?;
    match (only_check, is_piped) {
        (false, true) => console::write(&Edit::apply(&text, &edits), "")?,
        _ if edits.is_empty() => {}
        (true, _) => return console::write(&name, "\n").map(|()| false),
        (false, false) => burin_languages::save(path, Edit::apply(&text, &edits).as_bytes())
            .map_err(|fault| error!(Io, "{name} can't be written, so it is unchanged: {fault}"))?,
    }
    Ok(true)
}
