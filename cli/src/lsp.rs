//! `burin lsp`: the language server, on standard input and output.

use std::io;
use std::process::ExitCode;

use crate::console;

#[derive(clap::Args)]
pub struct Arguments {
    /// Some editors pass this. The server always uses standard input and output
    #[arg(long = "stdio")]
    _stdio: bool,
}

/// As the protocol asks, the exit status is 0 only after a `shutdown` request.
pub fn main(lang: Option<&str>) -> ExitCode {
    match burin_lsp::serve(crate::language(lang, None), io::stdin().lock(), io::stdout()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(fault) => console::refuse(&format!("the language server stopped: {fault}")),
    }
}
