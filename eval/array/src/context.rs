//! What a kernel needs to know about the session that calls it.

use burin_eval_core::Interrupt;
use burin_layout::Numerics;

#[derive(Clone, Debug, Default)]
pub struct Context {
    pub numerics: Numerics,
    /// How many threads a large call may use. 0 means one for each core.
    pub threads: usize,
    pub interrupt: Interrupt,
}
