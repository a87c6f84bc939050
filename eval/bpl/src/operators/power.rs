//! Power, which repeats a function a number of times or until a condition holds.

use std::collections::BTreeMap;

use burin_array::{Array, Value, limits};
use burin_eval_core::Result;
use burin_glyphs::bpl::{Operator, Primitive};

use crate::function::{Form, form, primitive};
use crate::{Interpreter, Returned, brackets, track};

/// The count that stands for `∞`: repeat until nothing changes.
const FOREVER: i64 = i64::MAX;

impl Interpreter {
    pub(crate) fn power(&mut self, f: &Value, g: &Value, x: Option<Value>, y: Value) -> Result<Returned> {
        let g = g.plain();
        if form(g).is_some() {
            return Ok(self.until(f, g, &x, y, None)?.into());
        }
        if g.shape() == [1] && form(&g.item(0)).is_some() {
            let mut states = vec![y.clone()];
            self.until(f, &g.item(0), &x, y, Some(&mut states))?;
            return Ok(brackets::list(states)?.into());
        }
        if g.is_atom() {
            let count = read_count(g)?;
            return self.repeat(&directed(f, count)?, count.abs(), &x, y);
        }
        let mut states = BTreeMap::new();
        collect_counts(g, &mut states)?;
        let counts: Vec<i64> = states.keys().copied().collect();
        let (backward, forward) = counts.split_at(counts.partition_point(|&count| count < 0));
        for counts in [forward.to_vec(), backward.iter().rev().copied().collect()] {
            let (mut state, mut done) = (y.clone(), 0);
            for count in counts {
                let more = if count.abs() == FOREVER { FOREVER } else { count.abs() - done };
                state = self.repeat(&directed(f, count)?, more, &x, state)?.required()?;
                states.insert(count, state.clone());
                done = count.abs();
            }
        }
        Ok(arrange(g, &states, &y)?.into())
    }

    fn repeat(&mut self, f: &Value, count: i64, x: &Option<Value>, y: Value) -> Result<Returned> {
        if count == FOREVER {
            return Ok(self.until(f, &primitive(Primitive::EqualUnderbar), x, y, None)?.into());
        }
        let whole = (Operator::StarDiaeresis, f, Some(&Value::int(count)));
        if let Some(returned) = self.loop_compiled(whole, count as usize, x.as_ref(), &y)? {
            return Ok(returned);
        }
        // The last call is apart, since its result may be shy or missing.
        let (mut left, mut state) = (count - 1, y);
        if left > 0 {
            let first = (x.clone(), std::mem::replace(&mut state, Value::Bool(false)));
            self.call_repeatedly(f, left as usize, false, first, |new| {
                left -= 1;
                if left > 0 {
                    return Ok(Some((x.clone(), new)));
                }
                state = new;
                Ok(None)
            })?;
        }
        if count == 0 { Ok(state.into()) } else { self.apply(f, x.clone(), state) }
    }

    /// Repeats until `new g old` holds, adding each new state to any `states`.
    fn until(
        &mut self,
        f: &Value,
        g: &Value,
        x: &Option<Value>,
        mut old: Value,
        mut states: Option<&mut Vec<Value>>,
    ) -> Result<Value> {
        loop {
            // Each pass counts for several, so that the loop is compiled before `f` alone is.
            let count = if states.is_none() { 32 } else { 0 };
            if let Some(returned) =
                self.loop_compiled((Operator::StarDiaeresis, f, Some(g)), count, x.as_ref(), &old)?
            {
                return returned.required();
            }
            let new = self.call(f, x.clone(), old.clone())?;
            if let Some(states) = &mut states {
                limits::reserve(states, 1).map(|()| states.push(new.clone()))?;
            }
            if self.call(g, Some(new.clone()), old)?.plain().flag("the condition of ⍣")? {
                return Ok(new);
            }
            old = new;
        }
    }
}

fn directed(f: &Value, count: i64) -> Result<Value> {
    if count < 0 { Form::Inverse(f.clone()).build() } else { Ok(f.clone()) }
}

fn read_count(count: &Value) -> Result<i64> {
    match count.as_real() {
        Some(infinite) if infinite.is_infinite() => Ok(FOREVER * infinite.signum() as i64),
        _ => Ok(count.whole("the count of ⍣")?.clamp(1 - FOREVER, FOREVER - 1)),
    }
}

/// Makes a place for the state of each count, at any depth.
fn collect_counts(counts: &Value, states: &mut BTreeMap<i64, Value>) -> Result<()> {
    if counts.is_atom() {
        states.insert(read_count(counts)?, Value::Bool(false));
        return Ok(());
    }
    counts.items().try_for_each(|item| collect_counts(&item, states))
}

/// The counts, with the state after each in its place.
fn arrange(counts: &Value, states: &BTreeMap<i64, Value>, start: &Value) -> Result<Value> {
    match counts.size() {
        _ if counts.is_atom() => Ok(states[&read_count(counts)?].clone()),
        0 => Ok(Array::empty(counts.layout().clone(), start.plain().clone())?.into()),
        _ => track::place(counts.layout(), limits::try_collect(counts.items().map(|it| arrange(&it, states, start)))?),
    }
}
