//! `burin read`: a line of code in words, and the tree that it groups into.

use std::process::ExitCode;

use burin_eval_core::{Result, Site, bail, error};
use burin_ide_core::Database;
use burin_ide_core::aloud::{MAX_LENGTH, Reader};
use burin_languages::Hosted;

use crate::console;

#[derive(clap::Args)]
pub struct Arguments {
    /// The code to read, which isn't run
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    expression: String,
}

pub fn main(lang: Option<&str>, Arguments { expression }: &Arguments) -> ExitCode {
    read(crate::language(lang, None), expression)
        .map_or_else(|error| console::fail(&error.report()), |()| ExitCode::SUCCESS)
}

fn read(hosted: &Hosted, code: &str) -> Result<()> {
    if code.chars().count() > MAX_LENGTH {
        bail!(Limit, "this is too long to read out: the limit is {MAX_LENGTH} characters");
    }
    hosted.language.format(code).map_err(|fault| {
        let mut error = error!(Syntax, "{}", fault.message);
        error.sites.push(Site { range: fault.range.into(), ..Site::whole("<expression>", code) });
        error
    })?;
    let mut db = Database::new("", |_| None);
    let file = db.set_text(format!("line.{}", hosted.records.extension), code);
    let reader = Reader::new(hosted.language, &db, file);
    console::write(&[vec![reader.sentence()], reader.outlines()].concat().join("\n\n"), "\n")
}
