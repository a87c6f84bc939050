//! Reduces the entities of one level to a single one.
//!
//! The rule is to reduce the rightmost pair that has a strength, unless the pair overlapping it on the left is
//! stronger. Entities arrive from the right, so each new one is the lookahead that decides the pair before it.

use burin_glyphs::bpl::Primitive;
use burin_syntax_bpl::Fault;
use burin_syntax_core::TextRange;

use super::{Binder, Binding};
use crate::hir::{Literal, Postfix, Variable};
use crate::step::{Category, Op, Shyness, Value};

pub(super) struct Entity<'e> {
    pub role: Role<'e>,
    pub extent: TextRange,
    pub shyness: Shyness,
}

pub(super) enum Role<'e> {
    Subject(Value, Origin),
    /// A strand that is still being built, with its last item first.
    Strand(Vec<Value>),
    Function(Value),
    /// An array that is called unless an operator takes it as an operand.
    Callable(Value),
    /// A function with its left argument.
    Attached {
        left: Value,
        function: Value,
    },
    MonadicOperator(Value),
    /// A postfix form after a function, which acts as a monadic operator.
    Postfix(&'e Postfix),
    DyadicOperator(Value),
    Absent,
}

/// Where a subject came from, which decides whether it can act as a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    /// It stays a subject, whatever it holds.
    Computed,
    /// A bracket list, which is called if it holds a function.
    Listed,
    /// A name or a dot path from one. It is called as a list is, and its fields have their own categories.
    Named,
}

impl<'e> Entity<'e> {
    pub fn new(role: Role<'e>, extent: TextRange) -> Self {
        Self { role, extent, shyness: Shyness::Shown }
    }

    pub fn subject(value: Value, extent: TextRange) -> Self {
        Self::new(Role::Subject(value, Origin::Computed), extent)
    }

    /// A value that is reached by name.
    pub fn named(value: Value, category: Category, extent: TextRange) -> Self {
        let role = match category {
            Category::Subject => Role::Subject(value, Origin::Named),
            Category::Function => Role::Function(value),
            Category::MonadicOperator => Role::MonadicOperator(value),
            Category::DyadicOperator => Role::DyadicOperator(value),
            Category::Absent => Role::Absent,
        };
        Self::new(role, extent)
    }

    /// The value of a finished entity, unless it is absent.
    pub fn value(&self) -> Option<Value> {
        match self.role {
            Role::Subject(value, _) | Role::Function(value) | Role::Callable(value) => Some(value),
            Role::MonadicOperator(value) | Role::DyadicOperator(value) => Some(value),
            Role::Strand(_) | Role::Attached { .. } | Role::Postfix(_) | Role::Absent => None,
        }
    }

    fn is_operator(&self) -> bool {
        matches!(self.role, Role::MonadicOperator(_) | Role::DyadicOperator(_) | Role::Postfix(_))
    }
}

/// The entities of a level that have been reached, with the leftmost last.
#[derive(Default)]
pub(super) struct Level<'e>(Vec<Entity<'e>>);

impl<'e> Level<'e> {
    /// The latest entity. Nothing has been done to it yet, since that takes the one on its left.
    pub fn take_leftmost(&mut self) -> Option<Entity<'e>> {
        self.0.pop()
    }

    pub fn starts_with_operator(&self) -> bool {
        self.0.last().is_some_and(Entity::is_operator)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Call,
    Strand,
    Attach,
    Derive,
    Supply,
}

fn strength(left: &Entity, right: &Entity) -> Option<Strength> {
    use Role::*;
    Some(match (&left.role, &right.role) {
        (DyadicOperator(_), Subject(..) | Function(_) | Callable(_)) => Strength::Supply,
        (Subject(..) | Function(_) | Callable(_), MonadicOperator(_) | Postfix(_)) => Strength::Derive,
        (Subject(..), Function(_) | Callable(_)) => Strength::Attach,
        (Subject(..), Subject(..) | Strand(_) | Absent) => Strength::Strand,
        (Function(_) | Callable(_) | Attached { .. }, Subject(..) | Strand(_) | Absent) => Strength::Call,
        _ => return None,
    })
}

impl Binder<'_> {
    /// Adds the next entity on the left.
    pub(super) fn push<'e>(&mut self, level: &mut Level<'e>, mut entity: Entity<'e>) -> Binding<()> {
        match (&entity.role, level.0.last().map(|right| &right.role)) {
            (Role::Absent, Some(Role::MonadicOperator(_) | Role::DyadicOperator(_))) => {
                return self.absent(entity.extent);
            }
            (Role::Absent, Some(_)) => return Ok(()),
            (&Role::Subject(value, Origin::Listed | Origin::Named), Some(Role::Subject(..) | Role::Absent)) => {
                self.emit(Op::IsCallable(value), entity.extent, entity.extent);
                if self.ask() == Category::Function {
                    entity.role = Role::Callable(value);
                }
            }
            _ => {}
        }
        self.settle(level, Some(&entity))?;
        level.0.push(entity);
        Ok(())
    }

    /// Reduces every pair that the entity on the left of the level, if any, doesn't take a part of.
    fn settle<'e>(&mut self, level: &mut Level<'e>, lookahead: Option<&Entity<'e>>) -> Binding<()> {
        // Each result is the lookahead for the pair on its right, which may have been waiting for it.
        let mut results: Vec<Entity<'e>> = Vec::new();
        loop {
            let outside = results.last().or(lookahead);
            if let [.., right, left] = &level.0[..]
                && let Some(own) = strength(left, right)
                && outside.and_then(|outside| strength(outside, left)) <= Some(own)
                && let (Some(left), Some(right)) = (level.0.pop(), level.0.pop())
            {
                results.push(self.reduce(left, right, own)?);
            } else if let Some(result) = results.pop() {
                level.0.push(result);
            } else {
                return Ok(());
            }
        }
    }

    fn reduce<'e>(&mut self, left: Entity<'e>, right: Entity<'e>, strength: Strength) -> Binding<Entity<'e>> {
        let extent = left.extent.cover(right.extent);
        let role = match (strength, &right.role) {
            (Strength::Call, Role::Absent) => Role::Absent,
            (Strength::Call, _) => return self.call(&left, right),
            (Strength::Strand, Role::Absent) => return Ok(left),
            (Strength::Strand, _) => {
                let mut items = match right.role {
                    Role::Strand(items) => items,
                    _ => vec![self.present(&right)?],
                };
                items.push(self.present(&left)?);
                Role::Strand(items)
            }
            (Strength::Attach, _) => Role::Attached { left: self.present(&left)?, function: self.function(&right)? },
            (Strength::Derive, Role::Postfix(postfix)) => return self.postfix_as_operator(left, postfix),
            (Strength::Derive, _) => {
                let operator = self.present(&right)?;
                let op = Op::Derive { left: self.present(&left)?, operator };
                Role::Function(self.emit(op, self.steps[operator].range, extent))
            }
            (Strength::Supply, _) => {
                let op = Op::Supply { operator: self.present(&left)?, right: self.present(&right)? };
                Role::MonadicOperator(self.emit(op, left.extent, extent))
            }
        };
        Ok(Entity::new(role, extent))
    }

    fn call<'e>(&mut self, callee: &Entity<'e>, argument: Entity<'e>) -> Binding<Entity<'e>> {
        let extent = callee.extent.cover(argument.extent);
        let argument = self.close(argument);
        let right = self.present(&argument)?;
        let (left, function) = match callee.role {
            Role::Attached { left, function } => (Some(left), function),
            _ => (None, self.function(callee)?),
        };
        let is_field = matches!(
            (left.map(|left| &self.steps[left].op), &self.steps[function].op, &self.steps[right].op),
            (
                Some(Op::Literal(Literal::String(_))),
                Op::Primitive(Primitive::RightShoe),
                Op::Load(Variable::Name(_) | Variable::Alpha | Variable::Omega)
            )
        );
        let value = self.emit(Op::Call { left, function, right }, self.steps[function].extent, extent);
        let entity = if is_field { Entity::named(value, self.ask(), extent) } else { Entity::subject(value, extent) };
        Ok(Entity { shyness: Shyness::AsCalled, ..entity })
    }

    /// The function that an entity calls, or that it is in a train.
    fn function(&mut self, entity: &Entity) -> Binding<Value> {
        let extent = entity.extent;
        match entity.role {
            Role::Callable(array) => Ok(self.emit(Op::AsFunction(array), extent, extent)),
            Role::Attached { left, function } => Ok(self.emit(Op::BindLeft { left, function }, extent, extent)),
            _ => self.present(entity),
        }
    }

    fn close<'e>(&mut self, entity: Entity<'e>) -> Entity<'e> {
        let Entity { role: Role::Strand(mut items), extent, .. } = entity else { return entity };
        items.reverse();
        Entity::subject(self.emit(Op::Strand(items), extent, extent), extent)
    }

    /// Gives the one entity that a level reduces to. `range` is for the error if it has none.
    pub(super) fn finish<'e>(&mut self, mut level: Level<'e>, range: TextRange) -> Binding<Entity<'e>> {
        self.settle(&mut level, None)?;
        let mut parts = level.0;
        if parts.len() > 1
            && let Some(operator) = parts.iter().rfind(|part| part.is_operator())
        {
            let is_first = parts.last().is_some_and(|first| std::ptr::eq(first, operator));
            let side = if matches!(operator.role, Role::DyadicOperator(_)) && !is_first { "right" } else { "left" };
            return self.fail(Fault::Syntax, operator.extent, format!("this operator needs an operand on its {side}"));
        }
        match &parts[..] {
            [] => self.fail(Fault::Syntax, range, "there is nothing here to evaluate"),
            [Entity { role: Role::Attached { .. }, .. }] | [_, _, ..] => self.train(parts),
            [_] => Ok(self.close(parts.remove(0))),
        }
    }

    /// Builds a train from its parts, which run from right to left.
    fn train<'e>(&mut self, entities: Vec<Entity<'e>>) -> Binding<Entity<'e>> {
        // Each part is a function, its extent, and whether it has a left argument bound to it.
        let mut parts: Vec<(Value, TextRange, bool)> = Vec::new();
        for entity in entities {
            let entity = self.close(entity);
            match (&entity.role, parts.last_mut()) {
                (&Role::Subject(left, _), Some((function, extent, _))) => {
                    *extent = extent.cover(entity.extent);
                    *function = self.emit(Op::BindLeft { left, function: *function }, *extent, *extent);
                }
                (role, _) => {
                    parts.push((self.function(&entity)?, entity.extent, matches!(role, Role::Attached { .. })));
                }
            }
        }
        let mut parts = parts.into_iter();
        let (mut train, mut extent, _) = parts.next().expect("a train has a part");
        while let Some((middle, at, is_bound)) = parts.next() {
            extent = extent.cover(at);
            let op = match if is_bound { None } else { parts.next() } {
                Some((left, start, _)) => {
                    extent = extent.cover(start);
                    Op::Fork { left, middle, right: train }
                }
                None => Op::Atop { outer: middle, inner: train },
            };
            train = self.emit(op, at, extent);
        }
        Ok(Entity::new(Role::Function(train), extent))
    }
}
