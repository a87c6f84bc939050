//! Lessons, the marking of answers, and a learner's progress, for the terminal and the notebook alike.
//!
//! A [`Lesson`] is a notebook with exercise cells. A [`Marker`] runs an answer in a sandboxed process, which is never
//! told the solution or the expected results: it only reports values, and they are compared here.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod built_in;
mod compare;
mod exercise;
mod grade;
mod lesson;
mod marker;
mod process;
mod progress;
mod protocol;
mod sandbox;

pub use built_in::{has_lessons, lessons};
pub use exercise::Exercise;
pub use grade::Marks;
pub use lesson::{Lesson, Part};
pub use marker::{Marker, Mistake, Verdict};
pub use progress::{Progress, Record};
pub use protocol::{Exchange, Shown};
pub use sandbox::{FLAG, serve};

/// An error is a message for the user. It is a fault of a lesson or of the machine, and never that of an answer.
pub type Result<T, E = String> = std::result::Result<T, E>;
