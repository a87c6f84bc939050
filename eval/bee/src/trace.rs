//! Tracing: each statement with the variables that it changed, which are found by showing them before and after.

use std::rc::Rc;

use burin_analysis_bee::tree::Name;
use burin_analysis_bee::types::Type;
use burin_eval_core::trace::{Kind, Recorder, Shown, Step};

use crate::code::{Function, Op, Register, Word};
use crate::machine::{Frame, World};

/// How much of a value is compared, and how much of that is shown, in bytes.
const COMPARED: usize = 8 << 10;
const SHOWN: usize = 200;

/// The start of a step.
pub struct Opening {
    pub role: Role,
    /// What it shows when it ends. A statement shows only those that it changed, and module-level variables too.
    pub watched: Vec<Watched>,
}

pub enum Role {
    /// It has the names that it declares, and those that it writes in.
    Statement {
        declared: Vec<Name>,
        written: Vec<Name>,
    },
    /// A statement that shows no changes.
    Outline,
    Pass {
        variables: Vec<Watched>,
    },
    Call {
        arguments: Vec<Watched>,
    },
}

pub struct Watched {
    pub name: Name,
    pub ty: Type,
    pub register: Register,
    pub is_cell: bool,
}

pub struct Tracer {
    pub recorder: Recorder,
    /// The steps that are running, outermost first.
    open: Vec<Open>,
}

struct Open {
    /// How many calls it is inside, and how many of its own call's steps.
    depth: (usize, usize),
    function: Rc<Function>,
    at: usize,
    base: usize,
    /// What a statement could change, if it is kept.
    before: Vec<Glimpse>,
}

#[derive(PartialEq)]
struct Glimpse {
    name: Name,
    text: String,
    is_whole: bool,
}

impl Tracer {
    pub fn new(recorder: Recorder) -> Self {
        Self { recorder, open: Vec::new() }
    }

    /// Carries out the mark that the last of so many calls has reached.
    pub fn mark(&mut self, world: &World, stack: &[Word], calls: usize, frame: &Frame) {
        let Op::Mark { nesting, opening } = &frame.function.ops[frame.at] else { return };
        self.close(world, stack, (calls, *nesting), None);
        let Some(opening) = opening else { return };
        let (site, registers) = (&frame.function.sites[frame.at], &stack[frame.base..]);
        let is_kept = self.recorder.enter(matches!(opening.role, Role::Pass { .. }), |sources| {
            let listed = |watched| {
                let shown = glimpses(world, registers, watched).map(|it| format!("{}: {}", it.name, it.shown().text));
                shown.collect::<Vec<_>>().join(", ")
            };
            let (code, name) = match &opening.role {
                Role::Pass { variables } => (listed(variables), "pass"),
                Role::Call { arguments } => (format!("{}({})", frame.function.name, listed(arguments)), "call"),
                _ => (site.source.text[site.range.clone()].lines().next().unwrap_or_default().into(), ""),
            };
            let place = sources.place(&site.source, site.range.clone(), site.range.clone());
            Step { place: Some(place), ..Step::new(Kind::Statement, code, name) }
        });
        let is_compared = is_kept && matches!(opening.role, Role::Statement { .. });
        let before = if is_compared { variables(world, registers, opening) } else { Vec::new() };
        let (function, at, base) = (frame.function.clone(), frame.at, frame.base);
        self.open.push(Open { depth: (calls, *nesting), function, at, base, before });
    }

    /// Ends the steps that are this deep or deeper, with the error that ends them, if one does.
    pub fn close(&mut self, world: &World, stack: &[Word], depth: (usize, usize), error: Option<&str>) {
        while let Some(Open { function, at, base, before, .. }) = self.open.pop_if(|it| it.depth >= depth) {
            let Op::Mark { opening: Some(opening), .. } = &function.ops[at] else { continue };
            self.recorder.leave(|step| {
                step.error = error.map(Into::into);
                let after = match &opening.role {
                    Role::Statement { declared, written } => {
                        let has_changed = |it: &Glimpse| match declared.contains(&it.name) {
                            true => error.is_none(),
                            false if it.is_whole => {
                                !before.contains(it) && before.iter().any(|old| old.name == it.name)
                            }
                            false => !before.contains(it) || written.contains(&it.name),
                        };
                        variables(world, &stack[base..], opening).into_iter().filter(has_changed).collect()
                    }
                    Role::Call { .. } | Role::Outline if error.is_some() => Vec::new(),
                    _ => glimpses(world, &stack[base..], &opening.watched).collect(),
                };
                step.outputs = after.iter().map(Glimpse::shown).collect();
            });
        }
    }

    /// Notes the failure of the innermost step, which a trial in the same call is about to handle.
    pub fn interrupt(&mut self, world: &World, stack: &[Word], calls: usize, error: &str) {
        let is_statement = |it: &&Open| match &it.function.ops[it.at] {
            Op::Mark { opening: Some(opening), .. } => !matches!(opening.role, Role::Outline),
            _ => false,
        };
        if let Some(depth) = self.open.last().filter(is_statement).map(|it| it.depth).filter(|it| it.0 == calls) {
            self.close(world, stack, depth, Some(error));
        }
    }
}

/// The locals that a statement can see, then the module-level variables.
fn variables(world: &World, registers: &[Word], opening: &Opening) -> Vec<Glimpse> {
    let globals = world.catalogue.globals().into_iter();
    let globals =
        globals.filter_map(|(id, it)| Glimpse::new(world, &id.name, world.store.load(it.cell, 0).ok()?, &it.ty));
    glimpses(world, registers, &opening.watched).chain(globals).collect()
}

fn glimpses(world: &World, registers: &[Word], watched: &[Watched]) -> impl Iterator<Item = Glimpse> {
    watched.iter().filter_map(|Watched { name, ty, register, is_cell }| {
        let word = if *is_cell { world.store.load(registers[*register], 0).ok()? } else { registers[*register] };
        Glimpse::new(world, name, word, ty)
    })
}

impl Glimpse {
    fn new(world: &World, name: &Name, word: Word, ty: &Type) -> Option<Self> {
        let (text, is_whole) = world.writer().ok()?.glimpse((word, ty), COMPARED);
        let text = if *ty == Type::Text && is_whole { format!("{text:?}") } else { text };
        Some(Self { name: name.clone(), text, is_whole })
    }

    fn shown(&self) -> Shown {
        let end = self.text.floor_char_boundary(SHOWN);
        let text = format!("{}{}", &self.text[..end], if end < self.text.len() { "…" } else { "" });
        Shown { label: self.name.to_string(), text, ..Shown::default() }
    }
}
