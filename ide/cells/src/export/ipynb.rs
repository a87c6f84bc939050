//! Jupyter's notebook format, version 4. Only the cells cross: their outputs come back by running them.

use std::path::Path;

use burin_ide_core::markdown;
use burin_languages::Hosted;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Document, Kind};

#[derive(Deserialize)]
struct File {
    #[serde(default)]
    metadata: Value,
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    metadata: Value,
    source: Source,
    #[serde(default)]
    attachments: serde_json::Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's source must be text, or a list of lines")]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

pub struct Imported {
    pub hosted: &'static Hosted,
    pub document: Document,
    /// What the file holds that a notebook can't.
    pub warnings: Vec<String>,
}

/// What Jupyter calls the kernel for a language.
pub fn kernel_name(hosted: &Hosted) -> String {
    format!("burin-{}", hosted.records.name)
}

pub fn display_name(hosted: &Hosted) -> String {
    format!("{} (Burin)", hosted.records.title)
}

pub fn language_info(hosted: &Hosted) -> Value {
    let (name, extension) = (hosted.records.name, format!(".{}", hosted.records.extension));
    json!({ "name": name, "version": env!("CARGO_PKG_VERSION"), "mimetype": format!("text/x-{name}"), "file_extension": extension })
}

pub fn write(document: &Document, hosted: &Hosted) -> String {
    let cells = document.cells().iter().enumerate().map(|(at, cell)| {
        let metadata = if cell.tag.is_empty() { json!({}) } else { json!({ "burin": { "tag": cell.tag } }) };
        let source: Vec<_> = cell.text.split_inclusive('\n').collect();
        let mut fields =
            json!({ "cell_type": "markdown", "id": format!("cell-{at}"), "metadata": metadata, "source": source });
        if cell.kind == Kind::Code {
            (fields["cell_type"], fields["execution_count"], fields["outputs"]) =
                (json!("code"), Value::Null, json!([]));
        }
        fields
    });
    let kernel =
        json!({ "name": kernel_name(hosted), "display_name": display_name(hosted), "language": hosted.records.name });
    let metadata = json!({ "kernelspec": kernel, "language_info": language_info(hosted) });
    format!(
        "{:#}\n",
        json!({ "cells": cells.collect::<Value>(), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5 })
    )
}

/// The language is `language`, or else the one that the file names, or else the one for `destination`.
pub fn read(text: &str, language: Option<&str>, destination: Option<&Path>) -> Result<Imported, String> {
    let file: File = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|fault| format!("it isn't a Jupyter notebook of format 4: {fault}"))?;
    let named = file.metadata["kernelspec"]["language"].as_str().or(file.metadata["language_info"]["name"].as_str());
    let hosted = burin_languages::choose(language.or(named), destination)
        .map_err(|message| format!("{message}. Give --lang to read its cells as one of those"))?;
    let (mut document, mut warnings) = (Document::parse("", hosted.records.comment), Vec::new());
    let placeholder = document.cells()[0].id;
    for (at, cell) in file.cells.into_iter().enumerate() {
        let source = match cell.source {
            Source::Whole(text) => text,
            Source::Lines(lines) => lines.concat(),
        };
        let id = match &*cell.cell_type {
            "code" => document.insert(usize::MAX, Kind::Code, &source),
            "markdown" => document.insert(usize::MAX, Kind::Markdown, &source),
            _ => document.insert(usize::MAX, Kind::Markdown, &markdown::block("", &source)),
        };
        if let Some(tag) = cell.metadata["burin"]["tag"].as_str() {
            document.set_tag(id, tag);
        }
        warnings.extend(
            cell.attachments.keys().map(|name| format!("the attachment {name:?} of cell {} is left out", at + 1)),
        );
    }
    document.remove(placeholder);
    Ok(Imported { hosted, document, warnings })
}
