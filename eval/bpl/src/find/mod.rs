//! Search by example: the shortest functions that turn some arguments into a result.
//!
//! A *term* is a train with its value on the arguments. Terms are built from the [`parts`] in order of cost, and only
//! the first with each value is kept, so the search is over values, not spellings. A cost is a length in which rare
//! glyphs count for more, which reaches likely answers sooner. Every answer is run from its text before it is given.

mod parts;
mod shortlist;
mod summary;
mod term;

use burin_array::{Value, matches};
use burin_eval_core::sandbox::memory;
use burin_eval_core::{Found, Query, Result, bail};
use burin_glyphs::bpl::Primitive;
use rustc_hash::{FxHashMap, FxHashSet};

use self::parts::{Action, Parts};
use self::summary::{Bounds, Summary};
use self::term::{LEFT, RIGHT, Term};
use crate::Interpreter;
use crate::function::{is_callable, primitive};

/// The most atoms in an argument or the result.
const MAX_ATOMS: usize = 1000;

/// The memory that computing an example may take, and that one trial may.
const ROOM_FOR_EXAMPLE: usize = 1 << 24;
const ROOM_FOR_TRIAL: usize = 1 << 17;

/// Every single glyph and every common derived function costs no more than this, so the search always gets this far.
const LEAST_COST: usize = 5;
const MOST_COST: usize = 12;

/// The trials for a whole search, and those that go on looking for alternatives after a first answer.
const MAX_TRIALS: usize = 3_000_000;
const EXTRA_TRIALS: usize = 12_000;

/// A result such as 0 has thousands of answers, and the cheapest come first.
const MAX_ANSWERS: usize = 64;

/// For `first ○ second = result`: the glyph, and the call that gives `second`, with whether `first` is on its left.
const SOLVED: [(Primitive, Primitive, bool); 4] = [
    (Primitive::Plus, Primitive::Minus, false),
    (Primitive::Minus, Primitive::Minus, true),
    (Primitive::Times, Primitive::Obelus, false),
    (Primitive::Obelus, Primitive::Obelus, true),
];

struct Search<'a> {
    interpreter: &'a mut Interpreter,
    query: &'a Query,
    target: Value,
    /// How far from the target a number may be, if the target looks rounded.
    tolerance: Option<f64>,
    bounds: Bounds,
    /// The arguments that an answer must use.
    all: u8,
    /// The terms of each cost.
    terms: Vec<Vec<Term>>,
    /// The cost and the position of the term with each fingerprint and use of the arguments.
    known: FxHashMap<(u64, u8), (usize, usize)>,
    tried: FxHashSet<String>,
    /// Each with its cost.
    answers: Vec<(Found, usize)>,
    trials_left: usize,
}

impl Interpreter {
    /// Searches until it has enough, or until it is interrupted, and gives what it has found by then.
    pub(crate) fn find(&mut self, query: &Query) -> Result<Vec<Found>> {
        let x = query.left.as_ref().map(|text| self.example("<left argument>", text)).transpose()?;
        let (y, target) = (self.example("<argument>", &query.right)?, self.example("<result>", &query.result)?);
        let bounds = Bounds::around(x.iter().chain([&y, &target]));
        let parts = Parts::new(self, x.as_ref(), &y, &target, bounds.are_small);
        let mut search = Search {
            interpreter: self,
            query,
            target,
            tolerance: tolerance(&query.result),
            bounds,
            all: if x.is_some() { LEFT | RIGHT } else { RIGHT },
            terms: (0..=MOST_COST).map(|_| Vec::new()).collect(),
            known: FxHashMap::default(),
            tried: FxHashSet::default(),
            answers: Vec::new(),
            trials_left: MAX_TRIALS,
        };
        // Some idioms loop as often as their argument says.
        let idioms = query.idioms.iter().filter(|idiom| bounds.are_small || !idiom.contains(parts::SLOW));
        let idioms: Vec<_> = idioms.filter_map(|idiom| search.as_idiom(idiom, &x, &y)).collect();
        search.run(&parts, x, y);
        Ok(shortlist::choose(search.answers, idioms))
    }

    fn example(&mut self, name: &str, text: &str) -> Result<Value> {
        match memory::with_room(ROOM_FOR_EXAMPLE, || self.run(name, text, false))? {
            Some(value) if is_callable(&value) => bail!(Domain, "{name} must be data, not a function"),
            Some(value) if Summary::of(&value, MAX_ATOMS).is_some() => Ok(value),
            Some(_) => bail!(Limit, "{name} has more than {MAX_ATOMS} items: search with a smaller example"),
            None => bail!(Value, "{name} has no value"),
        }
    }
}

impl Search<'_> {
    /// None when the search stops before its last cost.
    fn run(&mut self, parts: &Parts, x: Option<Value>, y: Value) -> Option<()> {
        for term in x.map(|x| Term::argument(LEFT, x)).into_iter().chain([Term::argument(RIGHT, y)]) {
            self.keep(1, term.uses, term.value.clone(), |_| term);
        }
        for cost in 1..=MOST_COST {
            self.extend(parts, cost)?;
            self.join(parts, cost)?;
            if self.answers.is_empty() {
                self.solve(parts, cost)?;
            }
            if cost >= LEAST_COST && !self.answers.is_empty() {
                self.trials_left = self.trials_left.min(EXTRA_TRIALS);
            }
        }
        Some(())
    }

    /// Applies each function of one argument to each term that brings it to this cost.
    fn extend(&mut self, parts: &Parts, cost: usize) -> Option<()> {
        for part in parts.monads.iter().filter(|part| part.cost <= cost) {
            // A function of the argument itself needs no `⊢`.
            let inner = match cost - part.cost {
                1 => continue,
                rest => rest.max(1),
            };
            for at in 0..self.terms[inner].len() {
                let (uses, y) = (self.terms[inner][at].uses, self.terms[inner][at].value.clone());
                let value = match &part.action {
                    Action::Alone => self.trial(&part.function, None, y)?,
                    Action::Left(constant) => self.trial(&part.function, Some(constant.clone()), y)?,
                    Action::Right(constant) => self.trial(&part.function, Some(y), constant.clone())?,
                };
                let is_dyadic = self.all != RIGHT;
                if let Some(value) = value {
                    self.keep(cost, uses, value.clone(), |terms| terms[inner][at].under(part, is_dyadic, value));
                }
            }
        }
        Some(())
    }

    /// Makes each fork of this cost.
    fn join(&mut self, parts: &Parts, cost: usize) -> Option<()> {
        for part in &parts.dyads {
            // A function between the two arguments needs no tacks.
            let bare = (self.all != RIGHT && part.cost == cost).then_some((1, 1));
            let costs = (1..cost.saturating_sub(part.cost)).map(|left| (left, cost - part.cost - left));
            for (left, right) in bare.into_iter().chain(costs.filter(|&costs| costs != (1, 1))) {
                for (a, b) in pairs(self.terms[left].len(), self.terms[right].len()) {
                    let (first, second) = (&self.terms[left][a], &self.terms[right][b]);
                    let uses = first.uses | second.uses;
                    if (left, right) == (1, 1) && a >= b {
                        continue;
                    }
                    if let Some(value) = self.trial(&part.function, Some(first.value.clone()), second.value.clone())? {
                        self.keep(cost, uses, value.clone(), |terms| {
                            terms[left][a].fork(part, &terms[right][b], value)
                        });
                    }
                }
            }
        }
        Some(())
    }

    /// Finds arithmetic forks beyond this cost, by working out what the second tine must give and looking that up.
    fn solve(&mut self, parts: &Parts, cost: usize) -> Option<()> {
        let cheap = self.terms.iter().enumerate().take(1 + cost.min(LEAST_COST));
        let firsts: Vec<_> = cheap.flat_map(|(cost, terms)| (0..terms.len()).map(move |at| (cost, at))).collect();
        for (glyph, undo, is_left) in SOLVED {
            let (part, undo) = (parts.dyads.iter().find(|it| it.text == glyph.record().spelling)?, primitive(undo));
            for &(left, a) in &firsts {
                let (first, target) = (self.terms[left][a].value.clone(), self.target.clone());
                let (x, y) = if is_left { (first, target) } else { (target, first) };
                let Some(wanted) = self.trial(&undo, Some(x), y)? else { continue };
                for fingerprint in self.bounds.either_way(&wanted) {
                    for uses in [LEFT, RIGHT, LEFT | RIGHT] {
                        let Some(&(right, b)) = self.known.get(&(fingerprint, uses)) else { continue };
                        let term = self.terms[left][a].fork(part, &self.terms[right][b], self.target.clone());
                        if term.uses == self.all && left + right + part.cost < cost + LEAST_COST {
                            self.answer(&term.text, left + right + part.cost);
                        }
                    }
                }
            }
        }
        Some(())
    }

    /// The result of a call, unless it fails. The outer None ends the search.
    fn trial(&mut self, f: &Value, x: Option<Value>, y: Value) -> Option<Option<Value>> {
        self.trials_left = self.trials_left.checked_sub(1)?;
        self.interpreter.cx.interrupt.check().ok()?;
        Some(memory::with_room(ROOM_FOR_TRIAL, || self.interpreter.call(f, x, y)).ok())
    }

    /// Keeps a term as an answer, or as a start for longer terms if its value is new.
    fn keep(&mut self, cost: usize, uses: u8, value: Value, term: impl FnOnce(&[Vec<Term>]) -> Term) {
        let is_answer = uses == self.all && self.is_target(&value);
        let key = self.bounds.admit(&value).map(|fingerprint| (fingerprint, uses));
        // The arguments themselves are kept whatever they are, since every term starts from one.
        let is_new = cost == 1 || (!is_answer && key.is_some_and(|key| !self.known.contains_key(&key)));
        if !is_answer && !is_new {
            return;
        }
        let term = term(&self.terms);
        if is_answer {
            self.answer(&term.text, cost);
        }
        if is_new {
            self.known.extend(key.map(|key| (key, (cost, self.terms[cost].len()))));
            self.terms[cost].push(term);
        }
    }

    fn is_target(&self, value: &Value) -> bool {
        let is_near = |tolerance: f64| {
            let mut pairs = value.items().zip(self.target.items()).map(|(a, b)| a.as_real().zip(b.as_real()));
            pairs.all(|pair| pair.is_some_and(|(a, b)| (a - b).abs() <= tolerance))
        };
        value.shape() == self.target.shape()
            && (matches(&self.interpreter.cx, value, &self.target) || self.tolerance.is_some_and(is_near))
    }

    fn answer(&mut self, function: &str, cost: usize) {
        if self.answers.len() < MAX_ANSWERS && self.tried.insert(function.into()) {
            let found = self.verified(function);
            self.answers.extend(found.map(|found| (found, cost)));
        }
    }

    fn as_idiom(&mut self, idiom: &str, x: &Option<Value>, y: &Value) -> Option<Found> {
        let f = self.interpreter.run("<idiom>", idiom, false).ok()??;
        let value = self.trial(&f, x.clone(), y.clone())??;
        self.is_target(&value).then(|| self.verified(idiom))?
    }

    /// The function with the plainest call of it on the arguments' own text that gives the result.
    fn verified(&mut self, function: &str) -> Option<Found> {
        let written =
            |text: &str, is_wrapped| if is_wrapped { format!("({})", text.trim()) } else { text.trim().into() };
        [(false, false), (true, false), (false, true), (true, true)].into_iter().find_map(|(own, arguments)| {
            let left = self.query.left.as_ref().map(|text| written(text, arguments) + " ").unwrap_or_default();
            let call = format!("{left}{} {}", written(function, own), written(&self.query.right, arguments));
            let value = memory::with_room(ROOM_FOR_EXAMPLE, || self.interpreter.run("<call>", &call, false)).ok()??;
            let start = left.len() + usize::from(own);
            self.is_target(&value).then(|| Found { function: function.into(), call, start, words: String::new() })
        })
    }
}

fn pairs(left: usize, right: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..left).flat_map(move |a| (0..right).map(move |b| (a, b)))
}

/// People write 1.414 for `√2`. Half a unit of the last decimal place, if there are enough to suggest rounding.
fn tolerance(result: &str) -> Option<f64> {
    let places = result.split('.').skip(1).map(|rest| rest.bytes().take_while(u8::is_ascii_digit).count()).max()?;
    (places >= 2 && !result.contains(['e', 'E'])).then(|| 0.5 * 0.1f64.powi(places as i32))
}
