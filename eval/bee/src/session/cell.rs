//! A notebook's cells. Any cell can change what the checker says of those below it, and any variable can reach any
//! object, so the whole state is one entry. Each name gets another, only to be listed.

use burin_analysis_bee::tree::Item;
use burin_eval_core::{CELL_NAME, CellRun, Entry, ErrorKind, Listing, Reads, State, command};
use burin_syntax_bee::Mode;

use super::sources::Script;
use super::{Echo, Running};
use crate::machine::World;

/// How much of a declaration's value its cell shows, and how much the list of names does, in bytes.
pub const SHOWN: usize = 10_000;
const LISTED: usize = 40;

/// No name can be this key.
const STATE: &str = "(state)";

impl Running {
    pub(super) fn take_on(&mut self, state: &State) {
        match state.entries.iter().find_map(|entry| entry.value.downcast_ref::<(World, Script)>()) {
            Some(saved) => (self.world, self.script) = saved.clone(),
            None => {
                self.script.path = state.path.map(Into::into);
                self.clear();
            }
        }
    }

    /// In the file `main` runs after every declaration, so what it changes isn't passed on to the cells below.
    pub(super) fn record(&mut self, text: &str) -> CellRun {
        let mut writes = Vec::new();
        let outcome = match command(text) {
            Some((name, argument)) => self.command(name, argument),
            None => self.declare(CELL_NAME, text, Mode::Script, Echo::Everything).and_then(|ran| {
                writes = self.entries();
                ran.main.map_or(Ok(()), |main| self.run_main(main))
            }),
        };
        let outcome = match outcome {
            Err(error) if error.kind == ErrorKind::Exit && error.status == 0 => Ok(()),
            outcome => outcome.map_err(|error| error.placed(CELL_NAME, text)),
        };
        CellRun { outcome, reads: Reads::Keys(vec![STATE.into()]), writes, used_outside: false }
    }

    fn entries(&mut self) -> Vec<Entry> {
        // A collection that is stopped only leaves more to copy.
        _ = self.world.collect(std::iter::empty());
        let (world, catalogue) = (&self.world, &self.world.catalogue);
        let variables = catalogue.globals().into_iter().map(|(id, global)| {
            let value = self.glimpse(world.store.load(global.cell, 0).unwrap_or(0), &global.ty, LISTED);
            (id, format!("{value} ∈ {}", global.ty))
        });
        let items = catalogue.items().map(|(id, item)| match item {
            Item::Constructor(..) => (id, "constructor".into()),
            Item::Trait(..) => (id, "trait".into()),
            _ => (id, "rule".into()),
        });
        let mut listed: Vec<_> = variables.chain(items).filter(|(id, _)| self.script.is_main(id.file)).collect();
        listed.sort_by_key(|(id, _)| (&id.name, std::cmp::Reverse(id.repeat)));
        listed.dedup_by_key(|(id, _)| &id.name);
        let listed = listed.into_iter().map(|(id, description)| {
            let listing = Some(Listing { name: id.name.to_string(), description });
            Entry { key: id.name.to_string(), value: Box::new(()), bytes: 0, digest: None, listing }
        });
        let value = Box::new((world.clone(), self.script.clone()));
        listed
            .chain([Entry { key: STATE.into(), value, bytes: world.store.bytes(), digest: None, listing: None }])
            .collect()
    }
}
