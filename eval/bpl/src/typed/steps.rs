//! Translating one of the binder's steps.

use burin_analysis_bpl::hir::Mark;
use burin_analysis_bpl::step::{Op, Target};
use burin_array::{Kind, Type, Value};
use burin_glyphs::bpl::Primitive;

use super::actions::{Action, Selection};
use super::pervasive::Operation;
use super::shape::Shape;
use super::site::Request;
use super::statements::Translation;
use super::symbolic::Symbolic;
use super::unit::{Decline, Dfn};
use crate::function::{as_primitive, primitive};
use crate::literal;

impl Translation<'_, '_> {
    pub fn step(&mut self, op: &Op) -> Result<Symbolic, Decline> {
        match op {
            Op::Literal(written) => {
                let value =
                    literal::value(written, &self.dfn().code.numerics).map_err(|error| error.message.clone())?;
                self.constant(&value)
            }
            Op::Load(variable) => self.load(variable),
            Op::Peek { variable, fields } => self.peek(variable, fields),
            Op::IsCallable(of) if matches!(self.values[*of], Symbolic::Record(_)) => self.used(*of),
            // No other array here holds a function, and any subject says so.
            Op::IsCallable(_) => Ok(SUBJECT),
            Op::Dfn(text) => {
                let outer = self.dfn();
                let dfn =
                    Dfn { text: text.clone(), code: outer.code.clone(), level: outer.level + 1, entry: None, ..*outer };
                Ok(Symbolic::Dfn(self.compiler.dfn(dfn)))
            }
            Op::Strand(items) => self.all_used(items).and_then(|items| self.list(items)),
            Op::List(entries) if entries.iter().all(|it| it.key.is_none()) => {
                self.all_used(&op.operands()).and_then(|items| self.list(items))
            }
            Op::List(entries) => {
                self.by_runtime(Action::Entries(entries.iter().map(|it| it.key.is_some()).collect()), op)
            }
            Op::Cells(_) => self.by_runtime(Action::Cells, op),
            Op::Join { joiner, .. } => self.by_runtime(Action::Join(*joiner), op),
            Op::Select { from, selector } => {
                let ((selection, selectors), from) = (self.selection(selector)?, self.take(*from));
                self.select(from, selection, selectors)
            }
            Op::Mark { subject, mark } => match (self.used(*subject)?, mark) {
                (base, Mark::Power(exponent)) => {
                    let exponent = self.constant(&Value::Int(*exponent, Type::weak(Kind::Int)))?;
                    self.call(&Symbolic::Tacit(primitive(Primitive::Star)), Some(base), exponent)
                }
                (y, Mark::Convert(to)) => self.pervade(&Operation::Convert(literal::conversion(*to)), None, y),
                (y, _) => self.call(&Symbolic::Tacit(primitive(Primitive::CircleBackslash)), None, y),
            },
            Op::Call { left, function, right } => {
                let (f, x) = (self.take(*function), left.map(|it| self.used(it)).transpose()?);
                match (&self.values[*right], x, &f) {
                    (Symbolic::Target(earlier, _), x, Symbolic::Tacit(f))
                        if let Some(p) = as_primitive(f).filter(|p| p.record().effects.is_empty()) =>
                    {
                        let is_through = |it: &Selection| matches!(it, Selection::Through(..));
                        let selection = match (p, &x) {
                            (Primitive::Squad | Primitive::RightShoe, Some(_)) if !earlier.iter().any(is_through) => {
                                Selection::Call(p)
                            }
                            _ if earlier.iter().all(is_through) => Selection::Through(p, x.is_some()),
                            _ => return Err("it writes through a selecting function".into()),
                        };
                        let target = self.take(*right);
                        self.select(target, selection, x.into_iter().collect())
                    }
                    (_, x, _) => self.used(*right).and_then(|y| self.call(&f, x, y)),
                }
            }
            Op::Track(_) => Ok(Symbolic::Target(Vec::new(), Vec::new())),
            Op::Assign { target: Target::Pattern(pattern), value } => {
                self.used(*value).and_then(|value| self.assign(pattern, value))
            }
            Op::Assign { target, value } => self.update(target, None, Some(*value)),
            Op::Modify { target, function, value } => self.update(target, Some(*function), *value),
            Op::Output(value) => {
                let value = self.used(*value).and_then(|value| self.made(value))?;
                self.tell(Request::Print, &[value.borrowed()]);
                Ok(value)
            }
            Op::Input => Err("it reads with ⎕".into()),
            Op::Fail { message, .. } => Err(message.clone()),
            Op::Scope { .. } => Err("it has a scope".into()),
            _ => self.derive(op),
        }
    }

    fn by_runtime(&mut self, action: Action, op: &Op) -> Result<Symbolic, Decline> {
        self.all_used(&op.operands()).and_then(|operands| self.compute_one(action, operands))
    }

    pub fn take(&mut self, step: usize) -> Symbolic {
        std::mem::replace(&mut self.values[step], Symbolic::Absent)
    }

    /// Consumes a step's value, which must exist.
    pub fn used(&mut self, step: usize) -> Result<Symbolic, Decline> {
        let value = self.take(step);
        self.present(value)
    }

    pub fn all_used(&mut self, steps: &[usize]) -> Result<Vec<Symbolic>, Decline> {
        steps.iter().map(|&step| self.used(step)).collect()
    }

    pub fn present(&mut self, value: Symbolic) -> Result<Symbolic, Decline> {
        match value.shape() {
            _ if matches!(value, Symbolic::Target(..)) => Err("it writes through a selecting function".into()),
            _ if matches!(value, Symbolic::Record(_)) => Err("it uses all of an array that holds functions".into()),
            Shape::Absent => Err("it uses a value that is missing".into()),
            Shape::Optional => Ok(self.expect(Action::Keep, &[value], Shape::Any)),
            _ => Ok(value),
        }
    }
}

/// The answer to a question about a subject, which no step uses.
pub const SUBJECT: Symbolic = Symbolic::Target(Vec::new(), Vec::new());
