//! `burin export` writes a notebook as a web page or for Jupyter, and `burin import` reads one from Jupyter.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use burin_cells::export::{WebPage, ipynb};
use burin_cells::{Document, Local, Notebook, Output};
use burin_eval_core::{Host, Result, Sandbox, bail, error};
use burin_languages::Hosted;

use crate::console::{self, Console, Input};
use crate::files;

#[derive(clap::Args)]
pub struct Export {
    /// A notebook, or any program
    file: PathBuf,
    /// OUT.html runs it and writes one page with its results. OUT.ipynb writes its cells for Jupyter
    #[arg(short, long, value_name = "OUT", value_parser = destination)]
    out: (Format, PathBuf),
}

#[derive(Clone, Copy)]
enum Format {
    Html,
    Jupyter,
}

#[derive(clap::Args)]
pub struct Import {
    #[arg(value_name = "FILE.ipynb")]
    file: PathBuf,
    /// The file to write [default: FILE with its language's extension]
    #[arg(short, long, value_name = "OUT")]
    out: Option<PathBuf>,
    /// Replace that file if there is one
    #[arg(long)]
    force: bool,
}

fn destination(path: &str) -> Result<(Format, PathBuf), String> {
    match Path::new(path).extension().and_then(|it| it.to_str()).map(str::to_lowercase).as_deref() {
        Some("html" | "htm") => Ok((Format::Html, path.into())),
        Some("ipynb") => Ok((Format::Jupyter, path.into())),
        _ => Err("its name must end in .html or .ipynb".into()),
    }
}

pub fn export(lang: Option<&str>, sandbox: Option<Sandbox>, Export { file, out: (format, out) }: &Export) -> ExitCode {
    let hosted = crate::language(lang, Some(file));
    let outcome = files::read_source(file).and_then(|(name, text)| {
        if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("ipynb")) {
            bail!(Io, "{name} is a Jupyter notebook: convert it first with `burin import`");
        }
        let (document, out) = (Document::parse(&text, hosted.records.comment), distinct(file, out)?);
        match format {
            Format::Html => run_to_page(hosted, sandbox, Notebook::new(document, Some(file)), &name, &out),
            Format::Jupyter => files::save(&out, &ipynb::write(&document, hosted)).map(|()| ExitCode::SUCCESS),
        }
    });
    outcome.unwrap_or_else(|error| console::end(&error))
}

/// The page is written even if a cell fails, and then shows the error.
fn run_to_page(
    hosted: &Hosted,
    sandbox: Option<Sandbox>,
    mut notebook: Notebook,
    name: &str,
    out: &Path,
) -> Result<ExitCode> {
    if let Some(folder) = notebook.path().and_then(Path::parent) {
        env::set_current_dir(folder).map_err(|fault| error!(Io, "the folder of {name} can't be entered: {fault}"))?;
    }
    let (mut input, interrupt) = (Console::new(Input::Stream, &[]), console::interrupt_or_exit());
    let mut engine =
        Local::new(|setup| crate::start(hosted, sandbox, setup), interrupt.clone(), move || input.read_line());
    // No cell runs twice, so no overwritten value is needed again.
    notebook.budget = 0;
    notebook.run_all();
    engine.settle(&mut notebook);
    interrupt.check()?;
    let mut page = WebPage::default();
    let html = loop {
        match page.poll(&mut notebook, hosted) {
            Some(html) => break html.map_err(|message| error!(Io, "{message}"))?,
            None if engine.step(&mut notebook) => {}
            None => bail!(Io, "a table of {name} wasn't made"),
        }
    };
    files::save(out, &html)?;
    let (text, offsets) = notebook.document().to_text_with_offsets();
    let mut status = ExitCode::SUCCESS;
    for (cell, offset) in notebook.document().cells().iter().zip(offsets) {
        for output in notebook.outputs(cell.id) {
            if let Output::Warning(warning) = output {
                console::warn(warning);
            }
        }
        if let Some(failure) = notebook.failure(cell.id) {
            let line = 1 + text[..offset].lines().count();
            let place = format!("The cell at line {line} of {name} failed, so those below it didn't run.");
            status = console::fail(&format!("{}\n{place}", failure.report));
        }
    }
    Ok(status)
}

pub fn import(lang: Option<&str>, Import { file, out, force }: &Import) -> ExitCode {
    let outcome = files::read_source(file).and_then(|(name, text)| {
        let imported =
            ipynb::read(&text, lang, out.as_deref()).map_err(|why| error!(Io, "{name} can't be imported: {why}"))?;
        let out = out.clone().unwrap_or_else(|| file.with_extension(imported.hosted.records.extension));
        if !force && out.symlink_metadata().is_ok() {
            bail!(Io, "{} is already there: choose another name with -o, or replace it with --force", out.display());
        }
        files::save(&distinct(file, &out)?, &imported.document.to_text())?;
        imported.warnings.iter().for_each(|warning| console::warn(warning));
        console::write(&format!("Wrote {}", out.display()), "\n")
    });
    console::status(outcome)
}

/// The absolute path of an output, unless it is the input or has no folder to go in.
fn distinct(file: &Path, out: &Path) -> Result<PathBuf> {
    if files::is_same_file(file, out) {
        bail!(Io, "{} is the file that is being read, so choose another name", out.display());
    }
    let absolute = std::path::absolute(out).ok().filter(|it| it.parent().is_some_and(Path::is_dir));
    absolute.ok_or_else(|| error!(Io, "{} can't be written: its folder doesn't exist", out.display()))
}
