//! `burin help`: the page of a command, or whatever the language's `]help` says.

use std::process::ExitCode;

use burin_eval_core::{Interrupt, Setup};
use clap::CommandFactory;

use crate::console::{self, Console, Input};

#[derive(clap::Args)]
pub struct Arguments {
    /// A command, a glyph, a glyph's name, a word, or a line of code whose glyphs are new to you
    #[arg(allow_hyphen_values = true)]
    topic: Vec<String>,
}

pub fn main(lang: Option<&str>, Arguments { topic }: &Arguments) -> ExitCode {
    let (mut root, topic) = (crate::Arguments::command(), topic.join(" "));
    root.build();
    let command = if topic.is_empty() { Some(&mut root) } else { root.find_subcommand_mut(&topic) };
    if let Some(command) = command {
        return command.print_long_help().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let setup = Setup::new(Console::new(Input::Stream, &[]), Interrupt::default());
    match (crate::language(lang, None).start)(setup).run("<expression>", &format!("]help {topic}")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::refuse(&format!("{}. `burin -e ]help` lists the topics", error.message));
            ExitCode::from(2)
        }
    }
}

/// Advice for a program that isn't there, whose name may have been meant as a command.
pub fn instead_of_file(name: &str) -> Option<String> {
    if name == "notebook" {
        return Some("the notebook is a program of its own: run `burin-notebook`".into());
    }
    let root = crate::Arguments::command();
    let command = burin_ide_core::nearest(name, root.get_subcommands().map(clap::Command::get_name))?;
    Some(format!("the nearest command is `burin {command}`"))
}
