//! `burin check` reports what analysis finds, and `burin explain` describes a kind of finding.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use burin_eval_core::Result;
use burin_ide_core::{Database, Diagnostic, Severity, TextRange, TextSize};
use serde_json::{Value, json};

use crate::{console, files, page};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Files or folders, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Each finding with its source line
    Text,
    /// One object on each line
    Json,
}

#[derive(clap::Args)]
pub struct Explain {
    /// The code in a finding, such as unused-name. Without it, the codes are listed
    code: Option<String>,
}

pub fn main(lang: Option<&str>, arguments: &Arguments) -> ExitCode {
    let mut db = burin_languages::database();
    files::for_each_source(&arguments.paths, |path| file(lang, &mut db, path, arguments.format))
}

pub fn explain(lang: Option<&str>, Explain { code }: &Explain) -> ExitCode {
    let language = crate::language(lang, None).language;
    let codes = language.codes().join("\n");
    // Without `--lang`, a code is looked for in every language.
    let others = burin_languages::ALL.iter().filter(|_| lang.is_none()).map(|it| it.language);
    let page = |code: &String| [language].into_iter().chain(others).find_map(|it| it.explain(code));
    let Some(code) = code else { return console::status(console::write(&codes, "\n")) };
    let Some(page) = page(code) else {
        console::refuse(&format!("no finding has that code. These are the codes:\n{codes}"));
        return ExitCode::from(2);
    };
    console::status(console::write_page(page))
}

/// Gives whether the file has no errors.
fn file(lang: Option<&str>, db: &mut Database, path: &Path, format: Format) -> Result<bool> {
    let (name, text) = files::read_source(path)?;
    let file = db.set_text(path, &*text);
    let diagnostics = crate::language(lang, Some(path)).language.diagnostics(db, file);
    let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let source = Source { name: &name, text: &text, line_starts };
    for diagnostic in diagnostics {
        match format {
            Format::Text => console::write(&source.report(diagnostic), "\n\n")?,
            Format::Json => console::write(&source.json(diagnostic).to_string(), "\n")?,
        }
    }
    Ok(diagnostics.iter().all(|it| it.severity != Severity::Error))
}

struct Source<'a> {
    name: &'a str,
    text: &'a str,
    line_starts: Vec<usize>,
}

impl Source<'_> {
    fn report(&self, diagnostic: &Diagnostic) -> String {
        let Diagnostic { code, severity, message, range, labels, hint, .. } = diagnostic;
        // The renderer reads all that it is given, so it gets only the lines that it shows.
        let all = labels.iter().fold(*range, |all, label| all.cover(label.range));
        let (first, last) = (self.line(all.start()), self.line(all.end()));
        let (start, end) =
            (self.line_starts[first], self.line_starts.get(last + 1).copied().unwrap_or(self.text.len()));
        let span = |range: TextRange| usize::from(range.start()) - start..usize::from(range.end()) - start;
        let snippet = Snippet::source(&self.text[start..end])
            .path(self.name)
            .line_start(first + 1)
            .annotation(AnnotationKind::Primary.span(span(*range)))
            .annotations(labels.iter().map(|it| AnnotationKind::Context.span(span(it.range)).label(&it.message)));
        let level = if *severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        // Only titles and labels have their control characters replaced, so a hint's are taken out here.
        let hint = hint.as_ref().map(|hint| Level::HELP.with_name("hint").message(hint.replace(char::is_control, "")));
        let renderer = if page::has_colour() { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[level.primary_title(message).id(*code).element(snippet).elements(hint)])
    }

    fn json(&self, diagnostic: &Diagnostic) -> Value {
        let Diagnostic { code, severity, message, range, labels, hint, fixes } = diagnostic;
        let range_of =
            |range: TextRange| json!({ "start": self.position(range.start()), "end": self.position(range.end()) });
        let labels = labels.iter().map(|it| json!({ "range": range_of(it.range), "message": it.message }));
        let fixes = fixes.iter().map(|fix| {
            let edits = fix.edits.iter().map(|it| json!({ "range": range_of(it.range), "text": it.text }));
            json!({ "title": fix.title, "edits": Value::from_iter(edits) })
        });
        json!({
            "file": self.name, "severity": severity.name(), "code": code, "message": message, "hint": hint,
            "range": range_of(*range), "labels": Value::from_iter(labels), "fixes": Value::from_iter(fixes),
        })
    }

    fn position(&self, offset: TextSize) -> Value {
        let line = self.line(offset);
        let column = self.text[self.line_starts[line]..offset.into()].chars().count();
        json!({ "line": line + 1, "column": column + 1, "offset": u32::from(offset) })
    }

    /// Counts from 0.
    fn line(&self, offset: TextSize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset.into()) - 1
    }
}
