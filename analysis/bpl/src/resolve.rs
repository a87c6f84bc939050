//! Which definition each name refers to.
//!
//! A dfn's name is local once the dfn has assigned it, so this follows the steps in the order that they run.

use burin_analysis_core::{Db, File};
use burin_syntax_core::{TextRange, TextSize};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::hir::{self, Dfn, Expression, Name, Primary, Variable};
use crate::step::{Op, Pattern, Selector, Target};
use crate::walk::{Part, walk};
use crate::{Fact, Reading, Statement, analyse};

/// One variable: all the assignments to a name in one dfn, or at one file's top level.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    pub file: File,
    /// The dfn or `.(…)` scope that it is local to.
    pub scope: Option<TextRange>,
    pub name: Name,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    /// The name alone, without a dot or quotes.
    pub range: TextRange,
    pub symbol: Symbol,
    pub access: Access,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A plain or destructuring assignment.
    Define,
    Update,
    Read,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Name,
    /// `module.name`.
    Field,
    /// The key in `[name:other]←module`.
    Key,
    /// `[name:]`, which is both a key and a name.
    Shorthand,
}

/// Every use and definition of a name in a file, in source order.
#[salsa::tracked(returns(deref))]
pub fn occurrences(db: &dyn Db, file: File) -> Vec<Occurrence> {
    let mut all = Vec::new();
    for statement in &analyse(db, file).statements {
        let found = resolve(statement.expression(), statement.text(), statement.readings());
        all.extend(found.into_iter().map(|it| it.in_file(file, statement)));
    }
    all.sort_by_key(|it| it.range.start());
    all
}

/// An occurrence within one top-level statement.
pub(crate) struct Mention {
    pub range: TextRange,
    pub name: Name,
    pub scope: Option<TextRange>,
    module: Option<File>,
    pub access: Access,
    form: Form,
}

impl Mention {
    fn in_file(self, file: File, statement: &Statement) -> Occurrence {
        let scope = self.scope.map(|scope| scope + statement.offset);
        let symbol = Symbol { file: self.module.unwrap_or(file), scope, name: self.name };
        Occurrence { range: self.range + statement.offset, symbol, access: self.access, form: self.form }
    }
}

/// The mentions of names in a statement, in the order that they run. Expressions without a reading are skipped.
pub(crate) fn resolve<'a>(
    statement: &'a Expression,
    text: &'a str,
    readings: impl Iterator<Item = &'a Reading>,
) -> Vec<Mention> {
    let readings = readings.map(|it| (it.range, it)).collect();
    let mut resolver =
        Resolver { text, readings, scopes: Vec::new(), shorthands: <_>::default(), mentions: Vec::new() };
    resolver.expression(statement);
    resolver.mentions
}

struct Resolver<'a> {
    text: &'a str,
    readings: FxHashMap<TextRange, &'a Reading>,
    /// The enclosing dfns and scopes, innermost last.
    scopes: Vec<Scope<'a>>,
    shorthands: FxHashSet<TextRange>,
    mentions: Vec<Mention>,
}

struct Scope<'a> {
    range: TextRange,
    /// The names that it has assigned so far.
    assigned: FxHashSet<Name>,
    /// The names that it assigns at any point, which is what its inner dfns and handlers may see.
    all: &'a [Name],
    /// The record whose keys are names in it.
    record: Fact,
    is_dfn: bool,
}

impl<'a> Resolver<'a> {
    fn expression(&mut self, expression: &'a Expression) {
        let mut dfns = Vec::new();
        let mut names = Vec::new();
        walk(expression, &mut |part, in_scope| {
            let Part::Term(term) = part else { return };
            match &term.primary {
                Primary::Dfn(dfn) if !in_scope => dfns.push(&**dfn),
                Primary::Variable(Variable::Name(name)) if !in_scope => names.push((name, term.range)),
                Primary::List(items) => {
                    let keys =
                        items.iter().filter_map(|it| Some(it.key.as_ref()?.range).filter(|&key| key == it.value.range));
                    self.shorthands.extend(keys);
                }
                _ => {}
            }
        });
        if let Some(&reading) = self.readings.get(&expression.range) {
            let first = self.mentions.len();
            (0..reading.facts.len()).for_each(|at| self.step(reading, at));
            // Binding stops at a failure, but the names to its left still refer to something.
            if reading.bound.result.is_none() {
                let reached: FxHashSet<_> = self.mentions[first..].iter().map(|it| it.range).collect();
                for (name, range) in names.into_iter().filter(|(_, range)| !reached.contains(range)) {
                    self.name(name, range, Access::Read);
                }
            }
        }
        dfns.into_iter().for_each(|dfn| self.dfn(dfn));
    }

    fn dfn(&mut self, dfn: &'a Dfn) {
        let scope = Scope {
            range: dfn.range,
            assigned: <_>::default(),
            all: &dfn.scope.assigned,
            record: Fact::UNKNOWN,
            is_dfn: true,
        };
        self.scopes.push(scope);
        let mut handlers = Vec::new();
        for statement in dfn.bodies.iter().flatten() {
            statement.expressions().take(1).for_each(|expression| self.expression(expression));
            if let hir::Statement::Guard { handler, .. } = statement {
                handlers.extend(handler);
            }
        }
        handlers.into_iter().for_each(|handler| self.expression(handler));
        self.scopes.pop();
    }

    fn step(&mut self, reading: &'a Reading, at: usize) {
        let step = &reading.bound.steps[at];
        match &step.op {
            Op::Load(variable) => self.variable(variable, step.range, Access::Read),
            Op::Track(variable) => self.variable(variable, step.range, Access::Update),
            Op::AttachRule { name, .. } => {
                self.name(name, TextRange::at(step.extent.start(), TextSize::of(&**name)), Access::Update)
            }
            Op::Select { from, selector: Selector::Field(name) } => {
                let range = TextRange::new(step.range.end() - TextSize::of(&**name), step.range.end());
                self.export(&reading.facts[*from], name, range, Form::Field);
            }
            Op::Scope { record, body } => {
                let record = reading.facts[*record].clone();
                self.scopes.push(Scope {
                    range: body.range,
                    assigned: <_>::default(),
                    all: &[],
                    record,
                    is_dfn: false,
                });
                self.expression(body);
                self.scopes.pop();
            }
            Op::Assign { target: Target::Pattern(pattern), value } => {
                self.keys(pattern, &reading.facts[*value]);
                pattern.variables().into_iter().for_each(|(it, range)| self.variable(it, range, Access::Define));
            }
            Op::Modify { target: Target::Pattern(pattern), .. } => {
                pattern.variables().into_iter().for_each(|(it, range)| self.variable(it, range, Access::Update));
            }
            Op::Assign { target: Target::Path { variable, range, .. }, .. }
            | Op::Modify { target: Target::Path { variable, range, .. }, .. } => {
                self.variable(variable, *range, Access::Update);
            }
            _ => {}
        }
    }

    /// The keys in `[f: g:h]←module`.
    fn keys(&mut self, pattern: &Pattern, value: &Fact) {
        let Pattern::Keys(entries) = pattern else { return };
        for (key, target) in entries {
            let &Pattern::Variable(_, range) = target else { continue };
            if self.shorthands.contains(&range) {
                self.export(value, key, range, Form::Shorthand);
            } else if let Some(start) = self.text[..range.start().into()].rfind(&**key) {
                self.export(value, key, burin_syntax_core::range(start, start + key.len()), Form::Key);
            }
        }
    }

    fn export(&mut self, record: &Fact, name: &Name, range: TextRange, form: Form) {
        if let Some(module) = record.subject().and_then(|it| it.module) {
            self.mentions.push(Mention {
                range,
                name: name.clone(),
                scope: None,
                module: Some(module),
                access: Access::Read,
                form,
            });
        }
    }

    fn variable(&mut self, variable: &Variable, range: TextRange, access: Access) {
        if let Some(name) = variable.name() {
            self.name(name, range, access);
        }
    }

    fn name(&mut self, name: &Name, range: TextRange, access: Access) {
        if let (Access::Define, Some(own)) = (access, self.scopes.last_mut()) {
            own.assigned.insert(name.clone());
        }
        let form = if self.shorthands.contains(&range) { Form::Shorthand } else { Form::Name };
        let mut is_deferred = false;
        let mut scope = None;
        for outer in self.scopes.iter().rev() {
            if outer.assigned.contains(name) || is_deferred && outer.all.contains(name) {
                scope = Some(outer.range);
                break;
            }
            if outer.record.field(name).is_some() {
                return self.export(&outer.record.clone(), name, range, form);
            }
            is_deferred |= outer.is_dfn;
        }
        self.mentions.push(Mention { range, name: name.clone(), scope, module: None, access, form });
    }
}
