//! `burin generate`: writes a folder that is made from the manifest.

pub mod desktop;
mod shell;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use burin_glyphs::{File, MANIFEST, Manifest};
use clap::ValueEnum;

use crate::console;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to make
    target: Target,
    /// The folder to write. Its README.md says how to install what it holds
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Target {
    /// A grammar with its parser and queries, for Neovim, Helix and others
    TreeSitter,
    /// Highlighting for editors that read TextMate grammars
    Textmate,
    /// Highlighting for Vim and Neovim
    Vim,
    /// A keyboard layout for Linux
    Xkb,
    /// Sequences for the Compose key
    Xcompose,
    /// Keyboard layouts for macOS
    Macos,
    /// Keyboard layouts for Windows
    Windows,
    /// Burin Mono, a font with every glyph
    Font,
    /// Highlighting and a language server template for JetBrains's editors
    Jetbrains,
    /// Every glyph's record, as JSON
    Manifest,
    /// A printable page of the keyboard and the glyphs
    Cheatsheet,
    /// The notebook's menu entry, icon and file types, for Linux desktops
    Desktop,
    /// Manual pages for the commands
    Man,
    /// Completions for bash, zsh and fish
    Completions,
}

const README: &str = "README.md";

/// The end of every generated README, which shows that a folder's files may be replaced.
const SIGNATURE: &str = "\nMade by `burin generate`, which replaces these files when it runs again.\n";

pub fn main(Arguments { target, out }: &Arguments) -> ExitCode {
    match target.files(&MANIFEST).and_then(|files| write(out, files)) {
        Ok(()) => {
            // The folder is complete, whether or not anyone reads this.
            _ = writeln!(io::stdout(), "{} says how to install it.", out.join(README).display());
            ExitCode::SUCCESS
        }
        Err(message) => console::refuse(&message),
    }
}

impl Target {
    fn files(self, manifest: &Manifest) -> Result<Vec<File>, String> {
        match self {
            Self::TreeSitter => burin_grammars::tree_sitter::generate(manifest),
            Self::Textmate => burin_grammars::textmate::generate(manifest),
            Self::Vim => burin_grammars::vim::generate(manifest),
            Self::Xkb => burin_keyboards::xkb::generate(manifest),
            Self::Xcompose => burin_keyboards::xcompose::generate(manifest),
            Self::Macos => burin_keyboards::macos::generate(manifest),
            Self::Windows => burin_keyboards::windows::generate(manifest),
            Self::Font => burin_fonts::generate(manifest),
            Self::Jetbrains => burin_grammars::jetbrains::generate(manifest),
            Self::Manifest => burin_grammars::records::generate(manifest),
            Self::Desktop => Ok(desktop::generate(manifest)),
            Self::Man => shell::man(),
            Self::Completions => Ok(shell::completions()),
            Self::Cheatsheet => {
                let pages = burin_keyboards::cheatsheet::generate(manifest, burin_fonts::FILE_NAME);
                Ok([pages, burin_fonts::font_files(manifest)?].concat())
            }
        }
    }
}

fn write(folder: &Path, files: Vec<File>) -> Result<(), String> {
    let is_generated = fs::read_to_string(folder.join(README)).is_ok_and(|text| text.ends_with(SIGNATURE));
    if let Some(path) = files.iter().map(|it| folder.join(&it.path)).find(|path| !is_generated && path.exists()) {
        return Err(format!("{} is already there, so give --out a folder of its own", path.display()));
    }
    for File { path, mut contents } in files {
        if path == README {
            contents.extend(SIGNATURE.bytes());
        }
        let path = folder.join(path);
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, contents));
        written.map_err(|fault| format!("{} can't be written: {fault}", path.display()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests;
