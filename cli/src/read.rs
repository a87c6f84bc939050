//! `burin read`: a line of code in words, and the tree that it groups into.

use std::collections::HashSet;
use std::process::ExitCode;

use burin_eval_core::{Result, bail};
use burin_ide_core::aloud::{MAX_LENGTH, Reader};
use burin_ide_core::{Database, Diagnostic, UNDEFINED_NAME, UNUSED_NAME};
use burin_languages::Hosted;

use crate::page::printable;
use crate::{console, files};

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct Arguments {
    /// The code to read, which isn't run
    code: Option<String>,
    /// The same, even if it starts with -
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    expression: Option<String>,
}

pub fn main(lang: Option<&str>, Arguments { code, expression }: &Arguments) -> ExitCode {
    console::status(read(crate::language(lang, None), code.as_deref().or(expression.as_deref()).unwrap_or_default()))
}

fn read(hosted: &Hosted, code: &str) -> Result<()> {
    if code.chars().count() > MAX_LENGTH {
        bail!(Limit, "this is too long to read out: the limit is {MAX_LENGTH} characters");
    }
    hosted.language.format(code).map_err(|fault| files::syntax_error("<expression>", code, fault))?;
    let mut db = Database::new("", |_| None);
    let file = db.set_text(format!("line.{}", hosted.records.extension), code);
    let mut said = HashSet::new();
    let warnings = hosted.language.diagnostics(&db, file).iter().filter_map(|it| warning(code, it));
    warnings.filter(|it| said.insert(it.clone())).for_each(|it| console::warn(&it));
    let reader = Reader::new(hosted.language, &db, file);
    console::write(&[vec![reader.sentence()], reader.outlines()].concat().join("\n\n"), "\n")
}

/// What the checker finds, since the line may not be read as its writer meant.
fn warning(code: &str, found: &Diagnostic) -> Option<String> {
    let message = match found.code {
        UNUSED_NAME => return None,
        UNDEFINED_NAME => format!("`{}` isn't defined, so it is read as data", &code[found.range]),
        _ => found.message.clone(),
    };
    Some(printable(&found.hint.iter().fold(message, |message, hint| format!("{message}: {hint}"))))
}
