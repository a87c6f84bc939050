//! Finds reads after moves, in a graph of the paths through a rule that is built as the rule is checked.

use burin_syntax_core::TextRange;
use rustc_hash::FxHashSet;

use crate::tree::Slot;

#[derive(Default)]
pub(super) struct Flow {
    points: Vec<Point>,
    /// None where no path arrives.
    current: Option<Label>,
}

pub(super) type Label = usize;

struct Point {
    event: Event,
    next: Vec<Label>,
}

#[derive(Clone, Copy)]
pub(super) enum Event {
    Join,
    Read(Slot, TextRange),
    Move(Slot, TextRange),
    Fill(Slot),
    /// A trial's job fails, and `resume` would go here.
    Failure(Label),
    /// It leads to what follows each job, but a path that knows which job failed takes only that way.
    Resume,
}

impl Flow {
    /// A point that has yet to be placed.
    pub fn label(&mut self) -> Label {
        self.point(Event::Join)
    }

    pub fn place(&mut self, label: Label) {
        self.branch(label);
        self.current = Some(label);
    }

    /// Places a new label.
    pub fn here(&mut self) -> Label {
        self.note(Event::Join)
    }

    pub fn note(&mut self, event: Event) -> Label {
        let point = self.point(event);
        self.place(point);
        point
    }

    /// A path may go there, or carry on.
    pub fn branch(&mut self, to: Label) {
        if let Some(current) = self.current {
            self.points[current].next.push(to);
        }
    }

    pub fn jump(&mut self, to: Label) {
        self.branch(to);
        self.stop();
    }

    pub fn stop(&mut self) {
        self.current = None;
    }

    /// A path may go to a trial's handlers, in the job before `resumption`.
    pub fn may_fail(&mut self, handlers: Label, resumption: Label) {
        let failure = self.point(Event::Failure(resumption));
        self.points[failure].next.push(handlers);
        self.branch(failure);
    }

    fn point(&mut self, event: Event) -> Label {
        self.points.push(Point { event, next: Vec::new() });
        self.points.len() - 1
    }

    /// The first read that each move reaches with no refill: the variable, the move and the read.
    pub fn uses_after_moves(&self) -> Vec<(Slot, TextRange, TextRange)> {
        let (mut found, mut seen, mut reported) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        let moves = self.points.iter().enumerate().filter_map(|(at, it)| match it.event {
            Event::Move(slot, range) => Some((at, slot, range)),
            _ => None,
        });
        for (start, slot, moved) in moves {
            let (mut pending, mut first) = (vec![(start, None)], None::<TextRange>);
            while let Some((at, mut failed)) = pending.pop() {
                let Point { event, next } = &self.points[at];
                match *event {
                    _ if !seen.insert((slot, at, failed)) => continue,
                    Event::Fill(filled) if filled == slot => continue,
                    Event::Read(read, range) if read == slot => {
                        first = first.filter(|it| it.start() < range.start()).or(Some(range));
                        continue;
                    }
                    Event::Failure(resumption) => failed = Some(resumption),
                    Event::Resume if failed.is_some_and(|it| next.contains(&it)) => {
                        pending.extend(failed.map(|it| (it, None)));
                        continue;
                    }
                    _ => {}
                }
                pending.extend(next.iter().map(|it| (*it, failed)));
            }
            found.extend(first.filter(|it| reported.insert(*it)).map(|read| (slot, moved, read)));
        }
        found
    }
}
