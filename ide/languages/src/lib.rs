//! The one list of hosted languages. The command line, the server and the notebook find a language here, and name none.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod disk;
mod files;
mod find;
mod save;

use std::path::Path;

use burin_eval_core::{Session, Setup};
use burin_ide_core::Language;
pub use disk::Disk;
pub use files::{database, files_in, source_files};
pub use find::Match;
pub use save::save;

/// Every hosted language. The first is the default.
pub static ALL: &[Hosted] = &[
    Hosted { records: &burin_glyphs::bpl::LANGUAGE, start: burin_eval_bpl::start, language: &burin_ide_bpl::Bpl },
    Hosted { records: &burin_glyphs::bee::LANGUAGE, start: burin_eval_bee::start, language: &burin_ide_bee::Bee },
];

/// Everything that Burin has for one language.
pub struct Hosted {
    /// Its name, its file extension and its glyphs.
    pub records: &'static burin_glyphs::Language,
    pub start: fn(Setup) -> Box<dyn Session>,
    /// Its tools, which run nothing.
    pub language: &'static dyn Language,
}

/// The language with this name or else, going by its extension, that of this file, or else the default.
pub fn choose(name: Option<&str>, file: Option<&Path>) -> Result<&'static Hosted, String> {
    let chosen = match name {
        Some(name) => ALL.iter().find(|it| it.records.name.eq_ignore_ascii_case(name)),
        None => file.and_then(for_file).or(ALL.first()),
    };
    chosen.ok_or_else(|| {
        let names: Vec<_> = ALL.iter().map(|it| it.records.name).collect();
        format!("there is no language called `{}`: choose from {}", name.unwrap_or_default(), names.join(", "))
    })
}

/// The language that a file's extension names.
pub fn for_file(file: &Path) -> Option<&'static Hosted> {
    ALL.iter().find(|it| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(it.records.extension)))
}
