//! What running code looks like from outside, in any language.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod cell;
mod error;
mod grid;
mod host;
mod interrupt;
mod report;
pub mod sandbox;
mod session;
pub mod stack;
pub mod trace;
pub mod words;
pub mod worker;

pub use cell::{CELL_NAME, CellRun, Entry, Listing, RANDOM_KEY, Reads, State, digest};
pub use error::{Error, ErrorKind, Failure, Result, Site, Source, decode};
pub use grid::{Chart, Field, Grid, GridAxis, Item, Position, Summary, inert};
pub use host::{Capture, Host, Output, OutputKind, paths_in};
pub use interrupt::Interrupt;
pub use sandbox::Sandbox;
pub use session::{Found, Job, Query, Session, Setup, Task, command, no_help};
