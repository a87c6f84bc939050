//! Evaluates a token or group, and the postfix forms that touch it.

use burin_glyphs::bpl::Operator;
use burin_syntax_bpl::Fault;
use burin_syntax_core::TextRange;

use super::reduce::{Entity, Origin, Role};
use super::{Binder, Binding, Runs};
use crate::hir::*;
use crate::step::{Category, Entry, Op, Selector, Shyness, Value};

/// The category of a primary, if its text alone decides it.
pub(super) fn fixed_category(primary: &Primary) -> Option<Category> {
    Some(match primary {
        Primary::Variable(_) | Primary::Group(_) | Primary::PreviousRun => return None,
        Primary::Primitive(_) | Primary::System(_) | Primary::UnknownSystem(_) => Category::Function,
        Primary::Operator(operator) => Category::of_operator(*operator),
        Primary::Dfn(dfn) => dfn.kind.into(),
        _ => Category::Subject,
    })
}

/// The names in the leading `.a.b.c` of some postfix forms.
pub(super) fn fields(postfixes: &[Postfix]) -> impl Iterator<Item = (&Name, TextRange)> {
    postfixes.iter().map_while(|it| if let PostfixForm::Field(name) = &it.form { Some((name, it.range)) } else { None })
}

/// The `ᵣ` of a joiner that turns out not to stand between two subjects.
const UNBOUNDED: Mark = Mark::Convert(Conversion::Unbounded);

impl Binder<'_> {
    /// The entities of a term, from left to right. A subject takes its postfix forms at once. After a function they
    /// stay entities, because each takes the whole function on its left, which may reach beyond this term.
    pub(super) fn term<'e>(&mut self, term: &'e Term, runs: &mut Runs<'e>) -> Binding<Vec<Entity<'e>>> {
        let mut joined = Vec::new();
        for postfix in term.postfixes.iter().rev() {
            if let PostfixForm::Join(_, right) = &postfix.form {
                joined.push(self.term(right, runs)?);
            }
        }
        let mut entities = Vec::new();
        let mut last = self.primary(term, runs)?;
        let mut rest = &term.postfixes[..];
        while let Some(postfix) = rest.first() {
            let mut taken = 1;
            let mut next = match (&last.role, &postfix.form) {
                (_, PostfixForm::Join(joiner, _)) => {
                    let right = joined.pop().expect("each joiner's right term was evaluated");
                    self.join(&mut last, *joiner, right, postfix)?
                }
                (Role::Subject(..) | Role::Absent, _) => {
                    last = self.after_subject(&last, postfix)?;
                    Vec::new()
                }
                (_, PostfixForm::Field(_)) => {
                    let product = self.named_product(rest);
                    taken = product.as_ref().map_or_else(|| fields(rest).count(), |(count, _)| *count);
                    match product {
                        Some((_, operator)) => vec![operator],
                        None => rest[..taken].iter().map(as_operator).collect(),
                    }
                }
                (_, PostfixForm::Scope(operand)) => {
                    let operand = self.expression(operand)?;
                    let operand = self.present(&operand)?;
                    vec![self.product(operand, postfix.range)]
                }
                _ => vec![as_operator(postfix)],
            };
            if let Some(new_last) = next.pop() {
                entities.push(std::mem::replace(&mut last, new_last));
                entities.append(&mut next);
            }
            rest = &rest[taken..];
        }
        entities.push(last);
        Ok(entities)
    }

    fn primary<'e>(&mut self, term: &'e Term, runs: &mut Runs<'e>) -> Binding<Entity<'e>> {
        let range = term.range;
        let op = match &term.primary {
            Primary::Variable(variable) if self.tracked == Some(range) => Op::Track(variable.clone()),
            Primary::Variable(variable) => {
                let value = self.emit(Op::Load(variable.clone()), range, range);
                return Ok(Entity::named(value, self.ask(), range));
            }
            Primary::Group(inner) => {
                let role = self.expression(inner)?.role;
                return Ok(Entity::new(role, range));
            }
            Primary::PreviousRun => {
                return Ok(Entity { shyness: Shyness::Shown, ..self.previous_run(runs, term.extent())? });
            }
            Primary::Literal(literal) => Op::Literal(literal.clone()),
            Primary::Strand(members) => {
                let mut values = Vec::new();
                for member in members {
                    let entities = self.term(member, runs)?;
                    values.extend(entities.iter().filter_map(Entity::value));
                }
                Op::Strand(values)
            }
            Primary::Primitive(primitive) => Op::Primitive(*primitive),
            Primary::Operator(operator) => Op::Operator(*operator),
            Primary::System(system) => Op::System(*system),
            Primary::Dfn(dfn) => Op::Dfn(dfn.clone()),
            Primary::Quad => Op::Input,
            Primary::CaughtError => Op::CaughtError,
            Primary::List(items) => Op::List(self.entries(items)?),
            Primary::Cells(rows) => Op::Cells(self.rows(rows, true)?),
            Primary::Rows(rows) => {
                Op::List(self.rows(rows, false)?.into_iter().map(|value| Entry { key: None, value }).collect())
            }
            Primary::UnknownSystem(name) => {
                return self.fail(Fault::Value, range, format!("there is no system function `•{name}`"));
            }
            Primary::Missing => return self.fail(Fault::Syntax, range, "this isn't valid code"),
        };
        let value = self.emit(op, range, range);
        Ok(match (&term.primary, fixed_category(&term.primary)) {
            (Primary::List(_) | Primary::Cells(_), _) => Entity::new(Role::Subject(value, Origin::Listed), range),
            (_, None | Some(Category::Subject)) => Entity::subject(value, range),
            (_, Some(category)) => Entity::named(value, category, range),
        })
    }

    fn entries(&mut self, items: &[Item]) -> Binding<Vec<Entry>> {
        let mut entries = Vec::with_capacity(items.len());
        for item in items {
            let key = item.key.as_ref().map(|key| self.expression(key)).transpose()?;
            let key = key.map(|key| self.present(&key)).transpose()?;
            entries.extend(self.expression(&item.value)?.value().map(|value| Entry { key, value }));
        }
        Ok(entries)
    }

    /// In `[r⋄s]` a row of one item is that item. In `(r⋄s)` every row is a vector.
    fn rows(&mut self, rows: &[Row], are_cells: bool) -> Binding<Vec<Value>> {
        let mut values = Vec::with_capacity(rows.len());
        for row in rows {
            let entries = self.entries(&row.items)?;
            match entries[..] {
                [] if are_cells => {}
                [Entry { key: None, value }] if are_cells => values.push(value),
                _ => values.push(self.emit(Op::List(entries), row.range, row.range)),
            }
        }
        Ok(values)
    }

    fn after_subject<'e>(&mut self, left: &Entity<'e>, postfix: &Postfix) -> Binding<Entity<'e>> {
        let (range, extent) = (postfix.range, left.extent.cover(postfix.range));
        if matches!(left.role, Role::Absent) && !matches!(postfix.form, PostfixForm::Mark(_)) {
            return Ok(Entity::new(Role::Absent, extent));
        }
        let subject = self.present(left)?;
        let op = match &postfix.form {
            PostfixForm::Mark(Mark::Unit) => return self.fail(Fault::Domain, range, "`ᵘ` goes after a function"),
            PostfixForm::Mark(mark) => Op::Mark { subject, mark: *mark },
            PostfixForm::Join(..) => Op::Mark { subject, mark: UNBOUNDED },
            PostfixForm::Scope(body) => Op::Scope { record: subject, body: body.clone() },
            _ => Op::Select { from: subject, selector: self.selector(postfix)? },
        };
        let value = self.emit(op, range, extent);
        Ok(match (&left.role, &postfix.form) {
            (Role::Subject(_, Origin::Named), PostfixForm::Field(_)) => Entity::named(value, self.ask(), extent),
            _ => Entity::subject(value, extent),
        })
    }

    /// Applies a postfix form to the whole function on its left.
    pub(super) fn postfix_as_operator<'e>(&mut self, left: Entity<'e>, postfix: &Postfix) -> Binding<Entity<'e>> {
        let Role::Function(function) = left.role else { return self.after_subject(&left, postfix) };
        let range = match &postfix.form {
            PostfixForm::Join(_, right) => TextRange::new(postfix.range.start(), right.range.start()),
            _ => postfix.range,
        };
        let extent = left.extent.cover(range);
        let op = match &postfix.form {
            PostfixForm::Mark(Mark::Transpose) => {
                return self.fail(Fault::Domain, range, "`ᵀ` goes after an array, but this is a function");
            }
            PostfixForm::Mark(mark) => Op::MarkFunction { function, mark: *mark },
            PostfixForm::Join(..) => Op::MarkFunction { function, mark: UNBOUNDED },
            PostfixForm::Subscript(axes) => Op::Axes { function, axes: axes.clone() },
            _ => Op::SelectResult { function, selector: self.selector(postfix)? },
        };
        let value = self.emit(op, range, extent);
        let is_scalar = postfix.form == PostfixForm::Mark(Mark::Unit);
        Ok(Entity::new(if is_scalar { Role::Subject(value, Origin::Listed) } else { Role::Function(value) }, extent))
    }

    pub(super) fn selector(&mut self, postfix: &Postfix) -> Binding<Selector> {
        match &postfix.form {
            PostfixForm::Field(name) => Ok(Selector::Field(name.clone())),
            PostfixForm::Subscript(positions) => Ok(Selector::Subscript(positions.clone())),
            PostfixForm::Index(index) => match &index.primary {
                Primary::List(items) if items.iter().all(|item| item.key.is_none()) => {
                    Ok(Selector::Items(self.entries(items)?.iter().map(|entry| entry.value).collect()))
                }
                _ => {
                    let list = self.primary(index, &mut Runs(&[]))?;
                    self.present(&list).map(Selector::List)
                }
            },
            _ => self.fail(Fault::Syntax, postfix.range, "this doesn't select part of an array"),
        }
    }

    /// Joins two subjects in place. Otherwise `ᵣ` is a mark, and this returns the entities that follow `left`.
    fn join<'e>(
        &mut self,
        left: &mut Entity<'e>,
        joiner: Joiner,
        mut right: Vec<Entity<'e>>,
        postfix: &'e Postfix,
    ) -> Binding<Vec<Entity<'e>>> {
        let is_subject = |entity: &Entity| matches!(entity.role, Role::Subject(..) | Role::Absent);
        let range = TextRange::new(postfix.range.start(), right[0].extent.start());
        match &right[..] {
            [only] if is_subject(left) && is_subject(only) => {
                let extent = left.extent.cover(only.extent);
                let op = Op::Join { left: self.present(left)?, joiner, right: self.present(only)? };
                *left = Entity::subject(self.emit(op, range, extent), extent);
                right.clear();
            }
            _ if joiner != Joiner::Rational => {
                return self.fail(Fault::Syntax, range, "a joiner needs a subject on each side, not a function");
            }
            _ if is_subject(left) => {
                let (subject, extent) = (self.present(left)?, left.extent.cover(range));
                *left = Entity::subject(self.emit(Op::Mark { subject, mark: UNBOUNDED }, range, extent), extent);
            }
            _ => right.insert(0, Entity::new(Role::Postfix(postfix), range)),
        }
        Ok(right)
    }

    /// Reads `.f` or `.ops.f` after a function as an inner product, if that names a function.
    /// Returns how many fields it took, and the dot with its right operand.
    fn named_product<'e>(&mut self, postfixes: &[Postfix]) -> Option<(usize, Entity<'e>)> {
        let path: Vec<_> = fields(postfixes).collect();
        let (name, first) = path[0];
        let variable = Variable::Name(name.clone());
        let count = (1..=path.len()).find(|&count| {
            let fields = path[1..count].iter().map(|(name, _)| Name::clone(name)).collect();
            self.peek(&variable, fields, first.cover(path[count - 1].1)) == Category::Function
        })?;
        let start = first.end() - burin_syntax_core::TextSize::of(&**name);
        let name_range = TextRange::new(start, first.end());
        let mut operand = self.emit(Op::Load(variable), name_range, name_range);
        for &(name, range) in &path[1..count] {
            let op = Op::Select { from: operand, selector: Selector::Field(name.clone()) };
            operand = self.emit(op, range, name_range.cover(range));
        }
        Some((count, self.product(operand, first.cover(path[count - 1].1))))
    }

    fn product<'e>(&mut self, right: Value, extent: TextRange) -> Entity<'e> {
        let dot = TextRange::new(extent.start(), self.steps[right].extent.start());
        let operator = self.emit(Op::Operator(Operator::Dot), dot, dot);
        Entity::new(Role::MonadicOperator(self.emit(Op::Supply { operator, right }, dot, extent)), extent)
    }

    pub(super) fn peek(&mut self, variable: &Variable, fields: Vec<Name>, range: TextRange) -> Category {
        self.emit(Op::Peek { variable: variable.clone(), fields }, range, range);
        self.ask()
    }
}

fn as_operator(postfix: &Postfix) -> Entity<'_> {
    Entity::new(Role::Postfix(postfix), postfix.range)
}
