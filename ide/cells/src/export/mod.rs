//! Notebooks in other programs' formats.

mod html;
pub mod ipynb;
mod prose;
mod table;

pub use html::page;
pub use table::table;
