//! `•prefs`: reading and changing the session's settings.

use burin_array::{Array, Numerics, Type, Value};
use burin_eval_core::{Result, bail, error};
use burin_glyphs::bpl::System;
use burin_primitives::display::{self, Respell, Style};
use burin_primitives::random::Rng;

use super::floats;
use crate::output::in_hanzi;
use crate::{Interpreter, Returned};

const NOTATIONS: [(&str, Respell); 3] = [
    ("apl", str::to_owned),
    ("simplified", |source| in_hanzi(source, |it| it.aliases.first().copied())),
    ("traditional", |source| in_hanzi(source, |it| it.traditional.or(it.aliases.first().copied()))),
];

/// The settings that no lower layer reads.
#[derive(Clone, Default)]
pub struct Prefs {
    pub trees: bool,
    pub boxed_in_functions: bool,
    pub dissect: bool,
    /// A position in [`NOTATIONS`].
    notation: usize,
    /// Whether the width is the terminal's, as it is until a program sets one.
    follows_terminal: bool,
    unbatched: bool,
}

/// A copy of every setting, so that a record with one bad entry changes none.
#[derive(Clone)]
pub struct Settings {
    style: Style,
    prefs: Prefs,
    numerics: Numerics,
    threads: usize,
    hanzi: bool,
    fusion: bool,
    seed: Option<u64>,
}

pub fn call(interpreter: &mut Interpreter, y: &Value) -> Result<Returned> {
    if y.rank() != 1 {
        bail!(Rank, "•prefs takes a record of settings, not {}", y.describe());
    }
    let mut settings = Settings::of(interpreter);
    for (at, value) in y.items().enumerate() {
        let Some(name) = y.layout().keys(0).and_then(|keys| keys.get(at)) else {
            bail!(Domain, r#"each setting needs its name as a key, as in •prefs ["prec":4]"#);
        };
        if &**name == "hanzi_aliases" && !interpreter.in_header() {
            bail!(Domain, "only a •prefs with a literal record, before any other statement, can set hanzi_aliases");
        }
        settings.set(name, &value)?;
    }
    let record = settings.record()?;
    settings.install(interpreter);
    Ok(Returned { value: Some(record), shy: y.size() > 0 })
}

/// The defaults for someone at a terminal.
pub fn suit_a_person(interpreter: &mut Interpreter) {
    interpreter.style.boxed = true;
    interpreter.system.prefs =
        Prefs { trees: true, boxed_in_functions: true, follows_terminal: true, ..Prefs::default() };
}

pub fn follow_terminal(interpreter: &mut Interpreter) {
    if interpreter.system.prefs.follows_terminal {
        interpreter.style.width = interpreter.host.terminal_size().map(|(columns, _)| columns);
    }
}

impl Settings {
    pub fn of(interpreter: &Interpreter) -> Self {
        Self {
            style: interpreter.style.clone(),
            prefs: interpreter.system.prefs.clone(),
            numerics: interpreter.cx.numerics,
            threads: interpreter.cx.threads,
            hanzi: interpreter.hanzi,
            fusion: interpreter.fuser.log.is_some(),
            seed: None,
        }
    }

    pub fn install(self, interpreter: &mut Interpreter) {
        (interpreter.style, interpreter.system.prefs, interpreter.hanzi) = (self.style, self.prefs, self.hanzi);
        (interpreter.cx.numerics, interpreter.cx.threads) = (self.numerics, self.threads);
        interpreter.fuser.log = self.fusion.then(|| interpreter.fuser.log.take().unwrap_or_default());
        if let Some(seed) = self.seed {
            (interpreter.rng, interpreter.system.was_seeded) = (Rng::seeded(seed), true);
        }
    }

    /// Every setting, as text that is the same only for the same settings.
    pub fn fingerprint(&self) -> Result<String> {
        display::source(&self.record()?, &Numerics::default())
    }

    fn set(&mut self, name: &str, value: &Value) -> Result<()> {
        let unsuitable = |wanted: &str| value.unsuitable(&format!("the setting {name}"), wanted);
        let flag = || value.flag("").map_err(|_| unsuitable("$t or $f"));
        let count = || value.natural("").map_err(|_| unsuitable("a whole number of 0 or more"));
        let bound = |least: usize| match value.natural("") {
            Ok(bound) if bound >= least => Ok(Some(bound)),
            _ if value.real("").is_ok_and(|x| x == f64::INFINITY) => Ok(None),
            _ => Err(unsuitable(&format!("∞, or a whole number of {least} or more"))),
        };
        let choice = |all: &[&str]| {
            let at = value.as_text().and_then(|text| all.iter().position(|it| *it == text));
            at.ok_or_else(|| error!(Domain, "the setting {name} must be \"{}\"", all.join("\" or \"")))
        };
        let Self { style, prefs, numerics, .. } = self;
        match name {
            "box" => style.boxed = flag()?,
            "trees" => prefs.trees = flag()?,
            "fns" => prefs.boxed_in_functions = flag()?,
            "dissect" => prefs.dissect = flag()?,
            "limit" => style.limit = bound(0)?,
            "edges" => style.edges = bound(0)?,
            "prec" => style.precision = bound(1)?,
            "width" => (style.width, prefs.follows_terminal) = (bound(1)?, false),
            "notation" => {
                prefs.notation = choice(&NOTATIONS.map(|(name, _)| name))?;
                style.respell = NOTATIONS[prefs.notation].1;
            }
            "mathish" => numerics.mathish = flag()?,
            "float" => numerics.float = Some(floats::kind(value)?),
            "kinds" => numerics.static_kinds = choice(&["dynamic", "static"])? == 1,
            "int" => match value.as_whole() {
                Some(bits @ (32 | 64)) => numerics.narrow_int = bits == 32,
                _ => return Err(unsuitable("32 or 64")),
            },
            "fusion" => self.fusion = flag()?,
            "threads" => self.threads = count()?,
            "hanzi_aliases" => self.hanzi = flag()?,
            "batch" => prefs.unbatched = !flag()?,
            // A larger number would saturate, and so give the same stream as others.
            "seed" if value.real("").is_ok_and(|seed| seed > i64::MAX as f64) => {
                return Err(unsuitable("less than 2*63"));
            }
            "seed" => self.seed = Some(count()? as u64),
            _ => {
                let hint = format!("the settings are {}", System::Prefs.record().options.join(", "));
                return Err(error!(Domain, "there is no setting called {name:?}").with_hint(hint));
            }
        }
        Ok(())
    }

    fn record(&self) -> Result<Value> {
        let Self { style, prefs, numerics, .. } = self;
        let infinity = Value::Float(f64::INFINITY, Type::strong(numerics.default_float()));
        let bound = |bound: Option<usize>| bound.map_or(infinity.clone(), Value::count);
        let fields = [
            ("box", Value::Bool(style.boxed)),
            ("trees", Value::Bool(prefs.trees)),
            ("fns", Value::Bool(prefs.boxed_in_functions)),
            ("dissect", Value::Bool(prefs.dissect)),
            ("limit", bound(style.limit)),
            ("edges", bound(style.edges)),
            ("prec", bound(style.precision)),
            ("width", bound(style.width)),
            ("notation", NOTATIONS[prefs.notation].0.into()),
            ("mathish", Value::Bool(numerics.mathish)),
            ("float", floats::bits(numerics.default_float())),
            ("kinds", if numerics.static_kinds { "static" } else { "dynamic" }.into()),
            ("int", Value::int(if numerics.narrow_int { 32 } else { 64 })),
            ("fusion", Value::Bool(self.fusion)),
            ("threads", Value::count(self.threads)),
            ("hanzi_aliases", Value::Bool(self.hanzi)),
            ("batch", Value::Bool(!prefs.unbatched)),
        ];
        Ok(Array::record(fields)?.into())
    }
}
