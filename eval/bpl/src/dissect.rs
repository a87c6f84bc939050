//! A statement as the calls that it made, with the values that they were made on.

use std::rc::Rc;

use burin_analysis_bpl::hir::Mark;
use burin_analysis_bpl::step::{Op, Selector};
use burin_array::{Array, Value, limits};
use burin_eval_core::{Output, OutputKind, Result};
use burin_glyphs::bpl::Primitive;
use burin_primitives::display::{self, Tree};

use crate::function::primitive;
use crate::plan::{Plan, Statement};
use crate::steps::{Outcome, Run, Use};
use crate::{Interpreter, Returned};

enum Part {
    Value(Value),
    /// The function, and then one or two arguments.
    Call(Vec<Part>),
    Strand(Vec<Part>),
}

impl Interpreter {
    /// Runs a statement and, unless it is shy, displays its calls.
    pub(crate) fn dissect(&mut self, statement: Statement) -> Result<Returned> {
        let (mut plan, mut values) = (None::<Rc<Plan>>, Vec::new());
        let watch = |this: &Self, run: &Run, at: usize| {
            plan = Some(run.plan.clone());
            values.push(this.look(run, at).cloned());
        };
        let Outcome::Done(returned) = self.run_watched(statement, Use::Value, watch)? else {
            return Ok(Returned::NOTHING);
        };
        if let Some((plan, result)) = plan.as_ref().and_then(|plan| Some((plan, plan.result?)))
            && !returned.shy
        {
            let part = part(plan, &values, result, 0)?;
            let text = if self.system.prefs.trees { self.part_tree(&part).to_string() } else { self.part_line(&part)? };
            if !matches!(part, Part::Value(Value::Function(_))) {
                self.host.emit(Output::text(OutputKind::Display, text))?;
            }
        }
        Ok(returned)
    }

    fn part_tree(&self, part: &Part) -> Tree {
        let (label, parts) = match part {
            Part::Value(value) => return self.tree(value),
            Part::Call(parts) => ("call", parts),
            Part::Strand(parts) => ("[]", parts),
        };
        Tree { label: label.into(), branches: parts.iter().map(|part| self.part_tree(part)).collect() }
    }

    fn part_line(&self, part: &Part) -> Result<String> {
        let inner = |part: &Part| {
            let text = self.part_line(part)?;
            let is_token = match part {
                Part::Value(_) => !text.starts_with(['⊂', '•']) && !text.contains('⍴'),
                other => matches!(other, Part::Strand(_)),
            };
            Ok(if is_token { text } else { format!("({text})") })
        };
        Ok(match part {
            Part::Value(value) => display::line(value, &self.style, &self.cx)?,
            Part::Strand(parts) => format!("[{}]", parts.iter().map(inner).collect::<Result<Vec<_>>>()?.join(" ")),
            Part::Call(parts) => {
                let left = if parts.len() > 2 { inner(&parts[1])? } else { String::new() };
                format!("{left}({}){}", self.part_line(&parts[0])?, inner(&parts[parts.len() - 1])?)
            }
        })
    }
}

fn part(plan: &Plan, values: &[Option<Value>], at: usize, depth: usize) -> Result<Part> {
    limits::check_depth(depth)?;
    let of = |at: usize| part(plan, values, at, depth + 1);
    let all = |steps: &[usize]| steps.iter().map(|&at| of(at)).collect::<Result<Vec<_>>>();
    let glyph = |glyph| Part::Value(primitive(glyph));
    Ok(match &plan.steps[at].op {
        Op::Call { left, function, right } => Part::Call(all(&[&[*function], left.as_slice(), &[*right]].concat())?),
        Op::Strand(items) => Part::Strand(all(items)?),
        Op::Mark { subject, mark: Mark::Transpose } => {
            Part::Call(vec![glyph(Primitive::CircleBackslash), of(*subject)?])
        }
        Op::Mark { subject, mark: Mark::Power(power) } => {
            Part::Call(vec![glyph(Primitive::Star), of(*subject)?, Part::Value(Value::int(*power))])
        }
        Op::Select { from, selector } => {
            let (function, selector) = match selector {
                Selector::Field(name) => (Primitive::RightShoe, Part::Value((&**name).into())),
                Selector::Subscript(positions) => (
                    Primitive::Squad,
                    Part::Value(match positions[..] {
                        [only] => Value::int(only),
                        _ => Array::vector(positions.to_vec()).into(),
                    }),
                ),
                Selector::Items(items) => (Primitive::Squad, Part::Strand(all(items)?)),
                Selector::List(list) => (Primitive::Squad, of(*list)?),
            };
            Part::Call(vec![glyph(function), selector, of(*from)?])
        }
        _ => Part::Value(values[at].clone().map_or_else(|| Array::list(Vec::new()).map(Value::from), Ok)?),
    })
}
