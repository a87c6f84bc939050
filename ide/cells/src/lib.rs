//! Notebooks, with no window and no one language.
//!
//! A [`Document`] is a source file cut into cells. A [`Notebook`] adds their outputs, and knows which are stale: it is
//! a state machine that gives [`Request`]s and takes [`Event`]s. An [`Engine`] answers those with a session, and a
//! [`Worker`] keeps one in another process, so that nothing a program does can freeze a window or lose the document.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod document;
mod engine;
pub mod export;
mod local;
mod notebook;
mod protocol;
mod view;
mod worker;

pub use document::{Cell, CellId, Document, Kind};
pub use engine::Engine;
pub use local::Local;
pub use notebook::{Notebook, Status, Traced, Why};
pub use protocol::{Event, Failure, Output, Request, Shown};
pub use view::{Page, Sort, ValueId, View};
pub use worker::{WORKER_FLAG, Worker, serve};
