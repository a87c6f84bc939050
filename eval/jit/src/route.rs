//! Whether code is compiled. Tests force each way, and hold one against the other.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Compile what repays it.
    Auto,
    Never,
    /// Compile whatever can be, however little it runs.
    Always,
}

impl Route {
    /// The one that `BURIN_JIT` names.
    pub fn from_environment() -> Self {
        match std::env::var("BURIN_JIT").as_deref() {
            Ok("never") => Self::Never,
            Ok("always") => Self::Always,
            _ => Self::Auto,
        }
    }
}
