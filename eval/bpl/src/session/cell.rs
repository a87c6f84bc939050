//! The session's state as a notebook's entries: one for each top-level name, and four more.

use std::cell::RefCell;
use std::sync::Arc;

use burin_array::{Numerics, Value};
use burin_eval_core::{CELL_NAME, CellRun, Entry, Listing, RANDOM_KEY, Reads, Source, State, digest};
use burin_primitives::display;
use burin_primitives::random::Rng;

use super::Running;
use crate::grid;
use crate::names::Global;
use crate::system::inspect;
use crate::system::prefs::Settings;

// No name's key can be one of these.
const SETTINGS: &str = "settings";
const HEADER: &str = "header";
const GENERATORS: &str = "generators";

enum Saved {
    /// It holds nothing if it was erased.
    Name(Global, Option<Value>),
    Settings(Settings),
    Header(Option<Numerics>),
    Random(Rng),
    Generators(Vec<Rng>),
}

impl Running {
    pub(super) fn take_on(&mut self, state: &State) {
        let interpreter = &mut self.interpreter;
        self.defaults.clone().install(interpreter);
        (self.literals, interpreter.rng, interpreter.system.streams) = (None, Rng::seeded(state.seed), Vec::new());
        let mut globals = Vec::new();
        for saved in state.entries.iter().filter_map(|entry| entry.value.downcast_ref()) {
            match saved {
                Saved::Name(global, value) => globals.extend(value.clone().map(|value| (*global, value))),
                Saved::Settings(settings) => settings.clone().install(interpreter),
                Saved::Header(literals) => self.literals = *literals,
                Saved::Random(rng) => interpreter.rng = rng.clone(),
                Saved::Generators(streams) => interpreter.system.streams = streams.clone(),
            }
        }
        interpreter.names.restore(globals.into_iter());
        interpreter.names.module_mut().path = state.path.map(Into::into);
    }

    pub(super) fn record(&mut self, text: &str) -> CellRun {
        let interpreter = &mut self.interpreter;
        let fingerprint = Settings::of(interpreter).fingerprint().ok();
        let (literals, rng, streams) = (self.literals, interpreter.rng.clone(), interpreter.system.streams.clone());
        (interpreter.system.was_seeded, interpreter.system.used_outside) = (false, false);
        interpreter.names.uses = Some(RefCell::default());

        let source = Arc::new(Source { name: CELL_NAME.into(), text: text.into() });
        let outcome = self.command_or(CELL_NAME, text, |this| {
            this.interpreter.run_part(&source, false, true, &mut this.literals).map(|_| None)
        });

        let uses = self.interpreter.names.uses.take().unwrap_or_default().into_inner();
        let mut reads: Vec<_> = uses.read.iter().map(|&global| self.key(global)).collect();
        let mut writes: Vec<_> = uses.written.iter().map(|&global| self.name_entry(global)).collect();
        let interpreter = &self.interpreter;
        let entry = |key: &str, saved: Saved, digest| Entry {
            key: key.into(),
            value: Box::new(saved),
            bytes: 0,
            digest,
            listing: None,
        };
        reads.extend([SETTINGS.into(), HEADER.into()]);
        let settings = Settings::of(interpreter);
        let now = settings.fingerprint().ok();
        if now != fingerprint {
            writes.push(entry(SETTINGS, Saved::Settings(settings), now.map(digest)));
        }
        if self.literals != literals {
            writes.push(entry(HEADER, Saved::Header(self.literals), Some(digest(self.literals))));
        }
        // Drawing from a stream changes it, so that shows a read too.
        if interpreter.rng != rng || interpreter.system.was_seeded {
            reads.push(RANDOM_KEY.into());
            writes.push(entry(RANDOM_KEY, Saved::Random(interpreter.rng.clone()), None));
        }
        if interpreter.system.streams != streams {
            reads.push(GENERATORS.into());
            writes.push(entry(GENERATORS, Saved::Generators(interpreter.system.streams.clone()), None));
        }
        let reads = if uses.listed { Reads::Everything } else { Reads::Keys(reads) };
        CellRun { outcome: outcome.map(drop), reads, writes, used_outside: interpreter.system.used_outside }
    }

    fn key(&self, (module, symbol): Global) -> String {
        format!("{module}.{}", self.interpreter.names.spelling(symbol))
    }

    fn name_entry(&self, global: Global) -> Entry {
        let interpreter = &self.interpreter;
        let value = interpreter.names.global(global);
        let listing = value.filter(|_| global.0 == 0).map(|value| Listing {
            name: interpreter.names.spelling(global.1).to_string(),
            description: grid::description(value, &interpreter.style, &interpreter.cx),
        });
        let number = value.filter(|value| matches!(value, Value::Bool(_) | Value::Int(..) | Value::Float(..)));
        let digest = number.and_then(|it| Some(digest((display::literal(&interpreter.cx, it).ok()?, it.type_of()))));
        let bytes = value.map_or(0, |value| inspect::bytes(value, &mut Default::default()));
        Entry { key: self.key(global), value: Box::new(Saved::Name(global, value.cloned())), bytes, digest, listing }
    }
}
