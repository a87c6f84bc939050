//! What a marker and its sandbox say to each other: one line of JSON for each request, and one for its reply.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Result;

/// The first request. Its reply is a `Result<()>`, and after it the session is sealed.
#[derive(Serialize, Deserialize)]
pub struct Start {
    pub language: String,
    pub path: Option<PathBuf>,
    pub data: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Runs an answer on one input, with no names but the data's. The reply is a `Result<Trial>`.
    Try(Attempt),
    /// Runs code after all that has run before. The reply is a `Vec<Exchange>`.
    Run(String),
    /// Analyses an answer between two other texts. The reply is an [`Inspection`].
    Inspect { before: String, answer: String, after: String },
}

#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub seed: u64,
    /// The code that binds the input.
    pub setup: String,
    pub answer: String,
    pub check: Option<String>,
    /// Whether anyone will read how the input and the result display.
    pub shows: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Trial {
    /// Each name of the input, and how it displays.
    pub input: Vec<(String, String)>,
    /// The result in the worker's encoding and as it displays, or else the report of an error.
    pub outcome: Result<(String, Shown)>,
}

#[derive(Serialize, Deserialize)]
pub struct Inspection {
    /// The answer without its comments.
    pub code: String,
    /// Each finding, with its hint.
    pub lints: Vec<String>,
}

/// A statement and what came of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exchange {
    pub code: String,
    pub outputs: Vec<Shown>,
    /// The whole report.
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    pub text: String,
    pub svg: Option<String>,
}
