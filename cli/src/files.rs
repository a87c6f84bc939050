//! The files that a command reads and writes.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use burin_eval_core::{Error, Result, Site, decode, error};
use burin_ide_core::SyntaxError;

use crate::console;

/// What to call a file, and its text. The path `-` is standard input.
pub fn read_source(path: &Path) -> Result<(String, String)> {
    let (name, bytes) = match path.to_str() {
        Some("-") => ("<stdin>".into(), io::stdin().lock().bytes().collect()),
        _ => (path.display().to_string(), fs::read(path)),
    };
    let text = decode(&name, bytes)?;
    Ok((name, text))
}

/// Visits the source files that some paths name, and succeeds if each passes. After an error the rest are still done.
pub fn for_each_source(paths: &[PathBuf], mut passes: impl FnMut(&Path) -> Result<bool>) -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in paths.iter().flat_map(|path| burin_languages::source_files(path)) {
        match path.map_err(|message| error!(Io, "{message}")).and_then(|path| passes(&path)) {
            Ok(true) => {}
            Ok(false) => status = ExitCode::FAILURE,
            Err(error) => status = console::end(&error),
        }
    }
    status
}

/// A tool's complaint about a source, as running it would report that.
pub fn syntax_error(name: &str, text: &str, SyntaxError { message, range, .. }: SyntaxError) -> Error {
    let mut error = error!(Syntax, "{message}");
    error.sites.push(Site { range: range.into(), ..Site::whole(name, text) });
    error
}

pub fn save(path: &Path, text: &str) -> Result<()> {
    burin_languages::save(path, text.as_bytes())
        .map_err(|fault| error!(Io, "{} can't be written: {fault}", path.display()))
}

pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
