//! Notebooks in other programs' formats.

mod html;
pub mod ipynb;
mod prose;
mod table;

pub use html::WebPage;
pub use table::table;
