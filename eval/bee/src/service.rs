//! The steps that take some words and give one, and that compiled code asks for just as the machine does.

use std::rc::Rc;

use burin_analysis_bee::tree::{Id, Library, Name};
use burin_analysis_bee::types::{Ends, Fixed, Type};
use burin_eval_core::{Host, Output, OutputKind};

use crate::code::{Arithmetic, Word};
use crate::compare::{self, Typed};
use crate::fault::{DEFAULT_CODE, Fault, Result, raise};
use crate::machine::World;
use crate::number::{Conversion, Number, Span, fixed};
use crate::store::{Layout, Object, Packing, Sorted, Store, slice_bounds};
use crate::{library, text};

/// Each comment lists the arguments. Where there are types, they are those of the first arguments.
pub enum Service {
    Convert(Conversion),
    Fixed(Arithmetic, [Type; 2], Fixed),
    /// It gives -1, 0 or 1.
    Order([Type; 2]),
    Equal([Type; 2]),
    /// Two numbers, and a tolerance as an `R`.
    Near([Type; 2]),
    /// Two references.
    Is,
    Member([Type; 2]),
    Subset([Type; 2]),
    /// Whether an object is of this constructor or trait.
    IsA(Id),
    /// Whether a number is one of these.
    InDomain(Type, Span),

    Text(Name),
    /// Joins the display forms of any number of values.
    Join(Vec<Type>),
    /// A text, and how many times.
    Repeat,
    /// A text, and then values of these types.
    Template(Vec<Type>),
    /// Any number of elements.
    Sequence(Packing),
    /// An empty set or map.
    Sorted(Sorted),
    /// Each field, by position.
    Record(Rc<Layout>),
    Bundle,
    /// The four words of a range of this type.
    Range(Type),
    Copy,
    Snapshot(Packing),
    Values(Packing),
    Concatenate,
    /// See [`crate::store::Store::combine`].
    Combine(fn(bool, bool) -> bool),
    /// A sequence and two bounds, as does the next.
    View(Ends),
    Part(Ends),
    /// The same, and then what each element of the slice becomes, or becomes a copy of.
    Fill {
        ends: Ends,
        copies: bool,
    },

    /// A map and a key of this type.
    Find(Type),
    /// A set and an element, or a map, a key and a value.
    Insert,
    Remove,
    /// A sequence, and what it takes or how many it drops.
    Push,
    Prepend,
    Extend,
    DropFirst,
    DropLast,
    /// An array, a count and the zero of its elements.
    Grow,

    Library(Library, Type),
    /// Values of these types, and then a separator, if there is one.
    Print(Vec<Type>, OutputKind),
    Read(Type),
    /// A code and a text. It gives a record for `$error`.
    Error,
    /// Such a record.
    Raise,
    Fail(Fault),
    /// A status of this type.
    Panic(Type),
}

impl Service {
    pub fn always_fails(&self) -> bool {
        matches!(self, Self::Raise | Self::Fail(_) | Self::Panic(_))
    }

    /// Whether it may change a sequence that is already there.
    pub fn changes_sequences(&self) -> bool {
        use Service::*;
        matches!(self, Fill { .. } | Push | Prepend | Extend | DropFirst | DropLast | Grow)
    }

    pub fn perform(&self, world: &mut World, host: &mut dyn Host, words: &[Word]) -> Result<Word> {
        let store = &mut world.store;
        let number = |at: usize, types: &[Type; 2]| Number::of(words[at], &types[at]);
        let bounds = |ends, len| slice_bounds(words[1] as i64, words[2] as i64, ends, len);
        Ok(match self {
            Self::Convert(conversion) => conversion.apply(words[0])?,
            Self::Fixed(op, types, container) => {
                fixed::binary(*op, number(0, types), number(1, types), *container, &store.interrupt)?
            }
            Self::Order([left, right]) => compare::order(store, (words[0], left), (words[1], right))? as i64 as Word,
            Self::Equal([left, right]) => compare::equal(store, (words[0], left), (words[1], right))?.into(),
            Self::Near(types) => (number(0, types).distance(number(1, types)) <= f64::from_bits(words[2])).into(),
            Self::Is => std::ptr::eq(store.get(words[0])?, store.get(words[1])?).into(),
            Self::Member([left, right]) => compare::is_member(store, (words[0], left), (words[1], right))?.into(),
            Self::Subset([left, right]) => compare::is_subset(store, (words[0], left), (words[1], right))?.into(),
            Self::IsA(id) => store.record(words[0])?.0.lineage.contains(id).into(),
            Self::InDomain(ty, span) => span.contains(Number::of(words[0], ty)).into(),

            Self::Text(text) => store.add_text(text)?,
            Self::Join(types) => world.joined(typed(words, types), "").and_then(|it| world.store.add_text(&it))?,
            Self::Repeat => repeat(world, words[0], words[1] as i64)?,
            Self::Template(types) => {
                let mut writer = world.writer()?;
                text::fill(&mut writer, &world.store.text(words[0])?, typed(&words[1..], types))?;
                let filled = writer.text;
                world.store.add_text(&filled)?
            }
            Self::Sequence(packing) => store.add_words(*packing, words.iter().copied())?,
            Self::Sorted(empty) => store.add(Object::Sorted(empty.clone().into())),
            Self::Record(layout) => store.add(Object::Record(layout.clone(), words.into())),
            Self::Bundle => store.add(Object::Bundle(words.into())),
            Self::Range(item) => Span::of_range(words, item).map(|_| store.add(Object::Bundle(words.into())))?,
            Self::Copy => store.copy(words[0])?,
            Self::Snapshot(packing) => store.snapshot(words[0], *packing)?,
            Self::Values(packing) => store.values(words[0], *packing)?,
            Self::Concatenate => store.concatenate(words[0], words[1])?,
            Self::Combine(keeps) => store.combine(words[0], words[1], *keeps)?,
            Self::View(ends) => store.view(words[0], bounds(*ends, store.length(words[0])?)?)?,
            Self::Part(ends) => store.add_items(store.part(words[0], bounds(*ends, store.length(words[0])?)?)?),
            Self::Fill { ends, copies } => {
                let part = bounds(*ends, store.length(words[0])?)?;
                done(if *copies { Store::fill_with_copies } else { Store::fill }(store, words[0], part, words[3]))?
            }

            Self::Find(key) => match store.find(words[0], words[1])? {
                Some(value) => value,
                None => raise!(OutOfRange, "the map has no key {}", world.writer()?.glimpse((words[1], key), 80).0),
            },
            Self::Insert => done(store.insert(words[0], words[1], words.get(2).copied().unwrap_or(0)))?,
            Self::Remove => done(store.remove(words[0], words[1]))?,
            Self::Push => done(store.push(words[0], words[1]))?,
            Self::Prepend => done(store.resize(words[0], 1).map(|items| items.push_front(words[1])))?,
            Self::Extend => done(store.extend(words[0], &store.whole(words[1])?))?,
            Self::DropFirst => done(store.shorten(words[0], words[1] as i64, true))?,
            Self::DropLast => done(store.shorten(words[0], words[1] as i64, false))?,
            Self::Grow => done(store.grow(words[0], words[1] as i64, words[2]))?,

            Self::Library(rule, first) => library::call(world, *rule, first, words)?,
            Self::Print(types, kind) => {
                let separator = words.get(types.len()).map_or(Ok(",".into()), |&it| store.text(it))?;
                let text = world.joined(typed(words, types), &separator)?;
                done(host.emit(Output::text(*kind, text)).map_err(Fault::from))?
            }
            Self::Read(ty) => {
                let Some(line) = host.read_line()? else { raise!(Mismatch, "there is no more input to read") };
                let line = line.trim_start_matches('\u{feff}');
                if *ty == Type::Text { store.add_text(line)? } else { text::scalar(line, ty)? }
            }
            Self::Error => {
                let message = store.text(words[1])?;
                world.error(words[0] as i64, &message)
            }
            Self::Raise if words[0] == world.no_error => {
                return Err(Fault::Raised { code: DEFAULT_CODE, message: "".into() });
            }
            Self::Raise => return Err(Fault::Again(words[0])),
            Self::Fail(fault) => return Err(fault.clone()),
            Self::Panic(ty) => return Err(Fault::exit(Number::of(words[0], ty).floor())),
        })
    }
}

fn typed<'a>(words: &'a [Word], types: &'a [Type]) -> impl Iterator<Item = Typed<'a>> {
    words.iter().copied().zip(types)
}

/// The word that a step with no result gives.
fn done(outcome: Result<()>) -> Result<Word> {
    outcome.map(|()| 0)
}

fn repeat(world: &mut World, text: Word, times: i64) -> Result<Word> {
    let store = &mut world.store;
    let ((items, part), times) = (store.window(text)?, usize::try_from(times).unwrap_or(0));
    let mut repeated = store.room(Packing::Characters, part.len().saturating_mul(times))?;
    for _ in 0..if part.is_empty() { 0 } else { times } {
        repeated.append(items, part.clone(), &store.interrupt)?;
    }
    Ok(store.add_items(repeated))
}
