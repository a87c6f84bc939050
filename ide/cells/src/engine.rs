//! Answering a notebook's requests with a session, and keeping the entries and values that it refers to.

use std::cell::RefCell;
use std::rc::Rc;

use burin_eval_core::trace::Recorder;
use burin_eval_core::{
    CELL_NAME, CellRun, Entry, Grid, Host, Interrupt, OutputKind, Reads, Result, Session, Setup, State, error,
};
use rustc_hash::FxHashMap;

use crate::export;
use crate::protocol::{Answer, Event, Finished, Handle, Output, Question, Request, Run, Shown, Write};
use crate::view::{Opened, ValueId, View};

/// How much of one cell's output is kept, so that a loop that prints can't fill the window's memory.
const MAX_TEXT: usize = 1 << 20;
const MAX_RICH: usize = 1 << 27;
const MAX_VALUES: usize = 1000;

/// How many rows of a table an exported page holds.
const EXPORTED_ROWS: usize = 1000;

/// A longer trace is sampled.
const MAX_STEPS: usize = 5000;

/// Make it, and use it, on a thread of [`burin_eval_core::stack`].
pub struct Engine {
    session: Box<dyn Session>,
    shared: Rc<RefCell<Shared>>,
    entries: FxHashMap<Handle, Entry>,
    /// The view that was last asked about, since scrolling asks about one again and again.
    opened: Option<Opened>,
}

/// What the session's host needs too.
struct Shared {
    send: Box<dyn Fn(Event)>,
    read_line: Box<dyn FnMut() -> Result<Option<String>>>,
    values: FxHashMap<ValueId, Rc<dyn Grid>>,
    next_id: u64,
    usage: Usage,
}

/// What the running cell has done with its host.
#[derive(Default)]
struct Usage {
    text: usize,
    rich: usize,
    values: usize,
    is_cut_off: bool,
    has_read: bool,
}

impl Engine {
    /// `read_line` waits for a line of input, after [`Event::Asking`] has gone to `send`.
    pub fn new(
        start: impl FnOnce(Setup) -> Box<dyn Session>,
        interrupt: Interrupt,
        send: impl Fn(Event) + 'static,
        read_line: impl FnMut() -> Result<Option<String>> + 'static,
    ) -> Self {
        let (send, read_line) = (Box::new(send), Box::new(read_line));
        // A notebook may still show values from an engine that died, and they must not be taken for this one's.
        let next_id = fastrand::u64(..) >> 16;
        let shared = Shared { send, read_line, values: FxHashMap::default(), next_id, usage: Usage::default() };
        let shared = Rc::new(RefCell::new(shared));
        let session = start(Setup::new(CellHost(shared.clone()), interrupt));
        Self { session, shared, entries: FxHashMap::default(), opened: None }
    }

    pub fn handle(&mut self, request: Request) {
        let event = match request {
            Request::Run(run) if run.traces => Event::Finished(self.trace(&run)),
            Request::Run(run) => Event::Finished(self.run(&run)),
            Request::Ask(question) => {
                let answer = self.answer(&question).map_err(|error| error.message.clone());
                Event::Answer(question, answer)
            }
            Request::Forget { entries, values } => {
                entries.iter().for_each(|handle| drop(self.entries.remove(handle)));
                values.iter().for_each(|id| drop(self.shared.borrow_mut().values.remove(id)));
                self.opened.take_if(|opened| values.contains(&opened.view.value));
                return;
            }
            // These reach a running cell by other routes, and mean nothing after it.
            Request::Interrupt | Request::Input(_) => return,
        };
        (self.shared.borrow().send)(event);
    }

    fn restore(&mut self, run: &Run) {
        let entries = run.state.iter().filter_map(|handle| self.entries.get(handle)).collect();
        self.session.restore(&State { entries, seed: run.seed, path: run.path.as_deref() });
        self.shared.borrow_mut().usage = Usage::default();
    }

    fn run(&mut self, run: &Run) -> Finished {
        self.restore(run);
        let CellRun { outcome, reads, writes, used_outside } = self.session.run_cell(&run.text);
        let mut shared = self.shared.borrow_mut();
        let keep = |entry: Entry| {
            let (key, listing) = (entry.key.clone(), entry.listing.clone());
            let write = Write { key, handle: shared.new_id(), bytes: entry.bytes, digest: entry.digest, listing };
            self.entries.insert(write.handle, entry);
            write
        };
        let writes = writes.into_iter().map(keep).collect();
        let used_outside = used_outside || shared.usage.has_read;
        Finished { failure: outcome.err().map(Into::into), reads, writes, used_outside }
    }

    fn trace(&mut self, run: &Run) -> Finished {
        self.restore(run);
        let (trace, outcome) = self.session.trace(CELL_NAME, &run.text, Recorder::new(MAX_STEPS));
        (self.shared.borrow().send)(Event::Traced(trace));
        let failure = outcome.err().map(Into::into);
        Finished { failure, reads: Reads::Keys(Vec::new()), writes: Vec::new(), used_outside: false }
    }

    fn answer(&mut self, question: &Question) -> Result<Answer> {
        match question {
            Question::Page(view, row, column) => self.open(view)?.page(*row, *column).map(Answer::Page),
            Question::Chart(view) => self.open(view)?.chart().map(Answer::Text),
            Question::Csv(view) => self.open(view)?.csv().map(Answer::Text),
            Question::Html(value) => export::table(&self.grid(*value)?, EXPORTED_ROWS).map(Answer::Text),
        }
    }

    fn open(&mut self, view: &View) -> Result<&Opened> {
        let opened = match self.opened.take().filter(|opened| opened.view == *view) {
            Some(opened) => opened,
            None => Opened::new(view.clone(), self.grid(view.value)?)?,
        };
        Ok(self.opened.insert(opened))
    }

    fn grid(&self, value: ValueId) -> Result<Rc<dyn Grid>> {
        let grid = self.shared.borrow().values.get(&value).cloned();
        grid.ok_or_else(|| error!(Value, "run the cell again to see more of this"))
    }
}

impl Shared {
    fn new_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id
    }

    /// Counts an output against the limits, and gives whether it may be sent. Text past them is cut from it.
    fn admit(&mut self, output: &mut burin_eval_core::Output) -> bool {
        let usage = &mut self.usage;
        let room = MAX_TEXT.saturating_sub(usage.text);
        usage.text += output.text.len() + 1;
        usage.rich += output.rich.iter().map(|(_, content)| content.len()).sum::<usize>();
        usage.values += usize::from(matches!(output.kind, OutputKind::Display | OutputKind::Warning));
        if output.text.len() > room {
            output.text.replace_range(output.text.floor_char_boundary(room).., "…");
        }
        let fits = room > 0 && usage.rich <= MAX_RICH && usage.values <= MAX_VALUES;
        if !fits && !std::mem::replace(&mut usage.is_cut_off, true) {
            (self.send)(Event::Output(Output::Warning("the rest of this cell's output is left out".into())));
        }
        fits
    }
}

struct CellHost(Rc<RefCell<Shared>>);

impl Host for CellHost {
    fn emit(&mut self, output: burin_eval_core::Output) -> Result<()> {
        self.show(output, &|| None)
    }

    fn show(&mut self, mut output: burin_eval_core::Output, grid: &dyn Fn() -> Option<Rc<dyn Grid>>) -> Result<()> {
        let mut shared = self.0.borrow_mut();
        if !shared.admit(&mut output) {
            return Ok(());
        }
        let burin_eval_core::Output { kind, text, rich } = output;
        let output = match kind {
            OutputKind::Text => Output::Printed(text),
            OutputKind::Explicit => Output::Printed(text + "\n"),
            OutputKind::Warning => Output::Warning(text),
            OutputKind::Display => {
                let keep = |grid: Rc<dyn Grid>| -> Result<_> {
                    let id = ValueId(shared.new_id());
                    let page = Opened::new(id.into(), grid.clone())?.page(0, 0)?;
                    shared.values.insert(id, grid);
                    Ok((id, page))
                };
                let rich = rich.into_iter().map(|(mime, content)| (mime, content.into())).collect();
                Output::Value(Shown { text, rich, grid: grid().map(keep).transpose()? })
            }
        };
        (shared.send)(Event::Output(output));
        Ok(())
    }

    fn read_line(&mut self) -> Result<Option<String>> {
        let mut shared = self.0.borrow_mut();
        shared.usage.has_read = true;
        (shared.send)(Event::Asking);
        (shared.read_line)()
    }
}
