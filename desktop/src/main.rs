//! The `burin-notebook` command. It opens a window or, started by one, is the process that runs its code.
//!
//! This crate is internal to Burin: its interface may change in any release.

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use burin_array::reserve::WithReserve;
use burin_eval_core::stack;
use burin_languages::Hosted;
use burin_notebook::{App, Places};
use clap::Parser;
use eframe::egui::ViewportBuilder;
use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: WithReserve<MiMalloc> = WithReserve(MiMalloc);

/// A notebook for programs written in glyphs. Opening a file runs nothing.
#[derive(Parser)]
#[command(name = "burin-notebook", version)]
struct Arguments {
    /// A notebook or a script to open, or a CSV or JSON file to read in a new notebook
    file: Option<PathBuf>,
    /// The language, where no file extension gives it
    #[arg(long, value_name = "NAME", value_parser = language)]
    lang: Option<&'static Hosted>,
    #[arg(long, hide = true, value_parser = language)]
    cell_worker: Option<&'static Hosted>,
}

fn main() -> ExitCode {
    if env::args_os().nth(1).is_some_and(|it| it == burin_course::FLAG) {
        return burin_course::serve();
    }
    let arguments = Arguments::parse();
    match arguments.cell_worker.map_or_else(|| show_window(arguments), work) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("burin-notebook: {message}");
            ExitCode::FAILURE
        }
    }
}

fn language(name: &str) -> Result<&'static Hosted, String> {
    burin_languages::choose(Some(name), None)
}

fn show_window(Arguments { file, lang, .. }: Arguments) -> Result<(), String> {
    let program = env::current_exe().map_err(|fault| format!("it can't find its own file: {fault}"))?;
    let data = dirs::data_local_dir().ok_or("there is no home folder to keep unsaved edits in")?;
    let places = Places { program, data: data.join("burin") };
    let viewport = ViewportBuilder::default()
        .with_app_id("burin-notebook")
        .with_inner_size([1200.0, 860.0])
        .with_min_inner_size([640.0, 420.0])
        .with_icon(burin_notebook::window_icon());
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let app: eframe::AppCreator = Box::new(|it| Ok(Box::new(App::new(&it.egui_ctx, places, lang, file.as_deref()))));
    eframe::run_native("Burin", options, app).map_err(|fault| format!("a window can't be opened: {fault}"))
}

fn work(hosted: &'static Hosted) -> Result<(), String> {
    stack::run(|| burin_cells::serve(hosted.start)).map_err(|error| error.message.clone())
}
