//! Calls of function glyphs and system functions, and the extension of a function to higher ranks.

use burin_glyphs::bpl::Primitive::{self, *};
use burin_glyphs::bpl::System;
use burin_glyphs::{Meaning, Rank, Valence};

use super::agreement::{agree, assemble};
use super::{Failure, Inference, Outcome, fail, search, select, structure};
use crate::code::Code;
use crate::fact::{Axis, Fact, Kind, Subject};

/// The system functions whose results never hold a function, unless an argument does.
const GIVE_DATA: &str = "c csv date decompose deflate fetch hash host index json metadata nc nget nl normalize path \
                         readdir replace src storage ucs uuid vfi";

/// The function's valence for a call with or without a left argument.
pub(super) fn valence(record: &Meaning, is_dyadic: bool) -> Outcome<Valence> {
    match if is_dyadic { record.dyad } else { record.monad } {
        Some(valence) => Ok(valence),
        None if is_dyadic => fail(Code::MissingValence, format!("`{}` takes no left argument", record.spelling)),
        None => fail(Code::MissingValence, format!("`{}` needs a left argument", record.spelling)),
    }
}

/// What is known of the result of a function that makes no functions of its own.
pub(super) fn from_data(x: Option<&Fact>, y: &Fact) -> Fact {
    if x.is_none_or(Fact::is_data) && y.is_data() { Fact::data() } else { Fact::UNKNOWN }
}

impl Inference<'_> {
    pub(super) fn primitive(&mut self, p: Primitive, x: Option<&Fact>, y: &Fact) -> Outcome {
        let valence = valence(p.record(), x.is_some())?;
        let anything = Subject::of(Kind::Any);
        let (left, right) = (x.map(|x| x.subject().unwrap_or(&anything)), y.subject().unwrap_or(&anything));
        match (p, left) {
            (RightTack, _) => return Ok(y.clone()),
            (LeftTack, _) => return Ok(x.unwrap_or(y).clone()),
            (Hydrant, _) => return Ok(Fact::UNKNOWN),
            (LeftShoe, None) => return Ok(Subject::from_items(Vec::new(), vec![y.clone()]).into()),
            _ if valence.pervasive => {
                // Arithmetic either fails on a function or, like `=`, gives data.
                let result = self.pervade(p, left, right)?;
                return Ok(match result.subject() {
                    Some(it) if it.kind == Kind::Any => it.with_kind(Kind::Data).into(),
                    _ => result,
                });
            }
            _ => {}
        }
        let rank = |at: usize| if let Some(Rank::Finite(rank)) = valence.ranks.get(at) { Some(*rank) } else { None };
        let ranks = if x.is_some() { [rank(0), rank(1)] } else { [None, rank(0)] };
        let fits = |it: &Subject, rank: Option<usize>| rank.is_none_or(|rank| it.rank().is_some_and(|own| own <= rank));
        let result = if left.is_none_or(|left| fits(left, ranks[0])) && fits(right, ranks[1]) {
            rule(p, left, right)?
        } else if left.is_some_and(|it| it.axes.iter().flatten().any(|axis| !axis.is_plain())) {
            // Some functions pair a labelled left argument by its labels.
            None
        } else {
            let what = format!("the frames of `{}`", p.glyph());
            self.by_cells(ranks, left, right, &what, &mut |it, x, y| it.primitive(p, x, y))?
        };
        Ok(result.unwrap_or_else(|| match p {
            // These only move the items of their right argument, and pad with its fill.
            CircleStile | CircleBar | CircleBackslash | Rho | UpArrow | Squad | RightShoe | UpDownArrow => {
                right.some_part()
            }
            _ => from_data(x, y),
        }))
    }

    pub(super) fn system(&self, system: System, x: Option<&Fact>, y: &Fact) -> Outcome {
        valence(system.record(), x.is_some())?;
        let text = y.subject().filter(|y| y.is_string()).and_then(Subject::text);
        Ok(match system.name() {
            "load" => {
                let module = self.inputs.modules.iter().find(|(path, _)| Some(path) == text && self.calls.is_empty());
                module.map_or_else(|| Subject::array(vec![Axis::default()], Kind::Any).into(), |(_, it)| it.clone())
            }
            "ucs" if let (None, Some(y)) = (x, y.subject().filter(|y| y.kind.is_simple())) => {
                y.with_kind(if y.kind == Kind::Character { Kind::Integer } else { Kind::Character }).into()
            }
            name if GIVE_DATA.split(' ').any(|it| it == name) => from_data(x, y),
            _ => Fact::UNKNOWN,
        })
    }

    /// Calls a function on cells of the given ranks, left first, and assembles the results.
    pub(super) fn by_cells(
        &mut self,
        ranks: [Option<usize>; 2],
        x: Option<&Subject>,
        y: &Subject,
        what: &str,
        call: &mut Call<'_>,
    ) -> Outcome<Option<Fact>> {
        let Some((right_frame, right)) = split(y, ranks[1]) else { return Ok(None) };
        let (left_frame, left) = match x.map(|x| split(x, ranks[0])) {
            Some(Some((frame, cell))) => (frame, Some(cell)),
            Some(None) => return Ok(None),
            None => (&[][..], None),
        };
        let Some(frame) = agree(Some(left_frame), Some(right_frame), what)? else { return Ok(None) };
        Ok(match self.repeatedly(Axis::count(&frame), |it| call(it, left.as_ref(), &right))? {
            Some(result) if frame.is_empty() => {
                result.subject().map(|it| Subject { is_atom: false, ..it.clone() }.into())
            }
            Some(result) => Some(assemble(&frame, &[result])),
            None => None,
        })
    }

    /// Makes a call that happens `count` times. Its failure is only certain if it happens at all.
    pub(super) fn repeatedly(
        &mut self,
        count: Option<usize>,
        call: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome<Option<Fact>> {
        match count {
            Some(0) => Ok(None),
            Some(_) => call(self).map(Some),
            None => Ok(call(self).ok()),
        }
    }
}

type Call<'c> = dyn FnMut(&mut Inference, Option<&Fact>, &Fact) -> Result<Fact, Failure> + 'c;

/// The frame of an argument, and what is true of each cell.
fn split(argument: &Subject, rank: Option<usize>) -> Option<(&[Axis], Fact)> {
    let whole = || Some((&[][..], argument.clone().into()));
    let Some(rank) = rank else { return whole() };
    let axes = argument.axes.as_ref()?;
    let (frame, cell) = axes.split_at(axes.len().saturating_sub(rank));
    match (frame, cell) {
        ([], [_, ..]) => whole(),
        (_, []) if argument.kind.is_simple() => Some((frame, argument.any_item())),
        // A cell of rank 0 may be a function.
        (_, []) if argument.kind == Kind::Any => None,
        _ => Some((frame, argument.selection(Some(cell.to_vec())).into())),
    }
}

/// The result of a function that isn't pervasive, on arguments within its ranks.
fn rule(p: Primitive, x: Option<&Subject>, y: &Subject) -> Outcome<Option<Fact>> {
    let Some(x) = x else {
        return Ok(match p {
            UpArrow => Some(structure::first(y)),
            RightShoe => Some(structure::mix(y)),
            DeltaStile | DelStile | NotEquals | DownShoe | UpShoe | LessThan | GreaterThan | IotaUnderbar => {
                search::monad(p, y)?.map(Fact::from)
            }
            _ => structure::monad(p, y).map(Fact::from),
        });
    };
    match p {
        RightShoe => select::pick(x, y),
        Squad => select::index(x, y),
        Iota | IotaUnderbar | Epsilon | EpsilonUnderbar | Tilde | DownShoe | UpShoe => {
            Ok(search::dyad(p, x, y)?.map(Fact::from))
        }
        _ => Ok(structure::dyad(p, x, y)?.map(Fact::from)),
    }
}
