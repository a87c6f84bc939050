//! Notebooks in the default language, on a real session.

mod document;
mod grids;
mod staleness;

use burin_cells::{CellId, Document, Kind, Local, Notebook, Output};
use burin_eval_core::Interrupt;
use burin_languages::ALL;

struct Fixture {
    notebook: Notebook,
    engine: Local,
    cells: Vec<CellId>,
}

impl Fixture {
    fn new(texts: &[&str]) -> Self {
        let mut document = Document::parse("", ALL[0].records.comment);
        let cells = texts.iter().map(|text| document.insert(usize::MAX, Kind::Code, text)).collect();
        Self { notebook: Notebook::new(document, None), engine: engine(), cells }
    }

    fn after_running(texts: &[&str]) -> Self {
        let mut fixture = Self::new(texts);
        fixture.act(Notebook::run_all);
        fixture
    }

    fn act(&mut self, action: impl FnOnce(&mut Notebook)) {
        action(&mut self.notebook);
        self.engine.settle(&mut self.notebook);
    }

    /// What a cell shows, as a terminal would, and then the first line of its error.
    fn shown(&self, cell: CellId) -> String {
        let outputs = self.notebook.outputs(cell).iter().map(|output| match output {
            Output::Printed(text) => text.clone(),
            Output::Warning(text) => format!("{text}\n"),
            Output::Value(shown) => format!("{}\n", shown.text),
        });
        let error = self.notebook.failure(cell).and_then(|failure| failure.report.lines().next());
        outputs.chain(error.map(Into::into)).collect()
    }
}

fn engine() -> Local {
    Local::new(ALL[0].start, Interrupt::default(), || Ok(Some("typed".into())))
}
