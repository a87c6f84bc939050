//! An engine on the calling thread, for work with no window to keep alive.

use std::sync::mpsc::{self, Receiver};

use burin_eval_core::{Interrupt, Result, Session, Setup};

use crate::{Engine, Event, Notebook};

pub struct Local {
    engine: Engine,
    events: Receiver<Event>,
}

impl Local {
    /// Call it on a thread of [`burin_eval_core::stack`].
    pub fn new(
        start: impl FnOnce(Setup) -> Box<dyn Session>,
        interrupt: Interrupt,
        read_line: impl FnMut() -> Result<Option<String>> + 'static,
    ) -> Self {
        let (sender, events) = mpsc::channel();
        Self { engine: Engine::new(start, interrupt, move |event| _ = sender.send(event), read_line), events }
    }

    /// Carries out the notebook's present requests, and gives whether it had any.
    pub fn step(&mut self, notebook: &mut Notebook) -> bool {
        let requests = notebook.take_requests();
        let had_any = !requests.is_empty();
        requests.into_iter().for_each(|request| self.engine.handle(request));
        self.events.try_iter().for_each(|event| notebook.handle(event));
        had_any
    }

    /// Carries on until the notebook wants nothing more.
    pub fn settle(&mut self, notebook: &mut Notebook) {
        while self.step(notebook) {}
    }
}
