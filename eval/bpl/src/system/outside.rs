//! The one gate to files, the network, the clock and the environment.

use burin_array::Value;
use burin_eval_core::{Result, Sandbox};
use burin_glyphs::bpl::System;

use crate::Interpreter;

impl Interpreter {
    /// Call this just before a function reaches outside the session.
    pub(crate) fn reach_outside(&mut self, spelling: &str) -> Result<()> {
        self.system.used_outside = true;
        if self.sealed { Err(Sandbox::refusal(spelling)) } else { Ok(()) }
    }
}

/// Passes a call through the gate if the function's record has an outside effect. `y` is none for an inverse.
pub fn admit(interpreter: &mut Interpreter, function: System, x: Option<&Value>, y: Option<&Value>) -> Result<()> {
    let option = |name: &str| {
        let (x, keys) = x.and_then(|x| Some((x, x.layout().keys(0)?)))?;
        keys.iter().zip(x.items()).find(|(key, _)| key.is_some_and(|key| key.eq_ignore_ascii_case(name))).map(|it| it.1)
    };
    // These three have their effect only when they are asked for it.
    let is_asked = match function {
        System::Date => option("zone").is_some_and(|zone| zone.as_text().is_some()),
        System::Image => y.is_some_and(burin_system::image::is_path),
        System::Path => option("absolute").is_some(),
        _ => true,
    };
    let record = function.record();
    if record.reaches_outside() && is_asked { interpreter.reach_outside(record.spelling) } else { Ok(()) }
}
