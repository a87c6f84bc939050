//! A notebook that has run, as one page that needs no other file and runs no script.

use std::ops::Range;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use burin_glyphs::MANIFEST;
use burin_ide_core::{Highlight, Role};
use burin_languages::Hosted;
use html_escape::{encode_double_quoted_attribute, encode_text};
use rustc_hash::FxHashMap;

use super::prose;
use crate::document::plain_lines;
use crate::{CellId, Document, Kind, Notebook, Output, Shown, ValueId};

/// A page in the making. The engine that ran the cells still holds their tables, and is asked for one at a time.
#[derive(Default)]
pub struct WebPage {
    tables: Tables,
}

type Tables = FxHashMap<ValueId, String>;

impl WebPage {
    /// Gives nothing while it waits for the engine.
    pub fn poll(&mut self, notebook: &mut Notebook, hosted: &Hosted) -> Option<Result<String, String>> {
        let outputs = notebook.document().cells().iter().flat_map(|cell| notebook.outputs(cell.id));
        let missing: Vec<_> = outputs.filter_map(table_in).filter(|it| !self.tables.contains_key(it)).collect();
        for value in missing {
            match notebook.html(value)? {
                Ok(table) => self.tables.insert(value, table.into()),
                Err(why) => return Some(Err(why.into())),
            };
        }
        Some(page(notebook, &self.tables, hosted))
    }
}

fn table_in(output: &Output) -> Option<ValueId> {
    let Output::Value(shown) = output else { return None };
    shown.grid.as_ref().filter(|_| shown.prefers_grid()).map(|(value, _)| *value)
}

fn page(notebook: &Notebook, tables: &Tables, hosted: &Hosted) -> Result<String, String> {
    let (document, path) = (notebook.document(), notebook.path().unwrap_or(Path::new("notebook")));
    let folder = path.parent().unwrap_or(path);
    // With one kind of line ending, a cell's text is exactly a range of the file.
    let (text, offsets) =
        Document::parse(&plain_lines(&document.to_text()), hosted.records.comment).to_text_with_offsets();
    let mut db = burin_languages::database();
    let file = db.set_text(path, text.as_str());
    let highlights = hosted.language.highlights(&db, file);
    let mut body = String::new();
    for (cell, start) in document.cells().iter().zip(offsets) {
        if cell.kind == Kind::Markdown {
            body += &prose::to_html(&cell.text, folder);
        } else if cell.has_code() {
            let code = highlighted(&text, start..start + cell.text.len(), &highlights);
            let outputs = outputs(notebook, tables, cell.id);
            body += &format!("<section>\n<pre class=\"code\">{code}</pre>\n{outputs}</section>\n");
        }
    }
    let mut titles =
        document.cells().iter().filter(|it| it.kind == Kind::Markdown).filter_map(|it| prose::title(&it.text));
    let title = titles.next().unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
    let fonts = burin_fonts::font_files(&MANIFEST)?;
    Ok(format!(
        include_str!("page.html"),
        title = encode_text(&title),
        licence = encode_text(&String::from_utf8_lossy(&fonts[1].contents)).replace("--", "–"),
        font = BASE64_STANDARD.encode(&fonts[0].contents),
        style = include_str!("page.css"),
        body = body,
    ))
}

fn highlighted(text: &str, cell: Range<usize>, highlights: &[Highlight]) -> String {
    let first = highlights.partition_point(|it| usize::from(it.range.end()) <= cell.start);
    let (mut html, mut at) = (String::new(), cell.start);
    for highlight in highlights[first..].iter().take_while(|it| usize::from(it.range.start()) < cell.end) {
        let (start, end) = (at.max(highlight.range.start().into()), cell.end.min(highlight.range.end().into()));
        let (plain, coloured) = (encode_text(&text[at..start]), encode_text(&text[start..end.max(start)]));
        html += &format!("{plain}<span class=\"{}\">{coloured}</span>", class(highlight.role));
        at = end.max(start);
    }
    html + &encode_text(&text[at..cell.end])
}

fn class(role: Role) -> String {
    format!("{role:?}").to_lowercase()
}

fn outputs(notebook: &Notebook, tables: &Tables, cell: CellId) -> String {
    let outputs = notebook.outputs(cell).iter().map(|output| match output {
        _ if let Some(value) = table_in(output) => tables[&value].clone(),
        Output::Printed(text) => block("output", text.strip_suffix('\n').unwrap_or(text)),
        Output::Warning(text) => block("warning", text),
        Output::Value(shown) => picture(shown).unwrap_or_else(|| block("output", &shown.text)),
    });
    outputs.chain(notebook.failure(cell).map(|failure| block("error", &failure.report))).collect()
}

fn block(class: &str, text: &str) -> String {
    // A browser drops a line ending that comes straight after the tag, so this one keeps the text's own.
    format!("<pre class=\"{class}\">\n{}</pre>\n", encode_text(text))
}

/// A program decides what these hold, so each goes where a browser won't let it act on the page.
fn picture(shown: &Shown) -> Option<String> {
    let image = |mime: &str, base64: &str| {
        format!("<img alt=\"A picture\" src=\"data:{mime};base64,{}\">\n", encode_double_quoted_attribute(base64))
    };
    shown.rich.iter().find_map(|(mime, content)| match &**mime {
        "image/svg+xml" => Some(image(mime, &BASE64_STANDARD.encode(content.as_bytes()))),
        "image/png" | "image/jpeg" | "image/gif" => Some(image(mime, content)),
        // What is drawn by a script would be blank.
        "text/html" if !content.contains("<script") => Some(format!(
            "<iframe sandbox title=\"A page\" srcdoc=\"{}\"></iframe>\n",
            encode_double_quoted_attribute(content)
        )),
        _ => None,
    })
}
