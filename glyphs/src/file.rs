//! What a generator makes from the manifest.

/// One file of a generated folder.
#[derive(Debug, Clone, PartialEq)]
pub struct File {
    /// Relative to the folder, with `/` between its parts.
    pub path: String,
    pub contents: Vec<u8>,
}

impl File {
    pub fn new(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), contents: contents.into() }
    }
}
