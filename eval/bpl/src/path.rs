//! The levels of a path into an array, such as `T.prices.[i]`, and reading through them.

use burin_array::{Array, Context, Label, Layout, Value};
use burin_eval_core::{Result, bail};
use burin_glyphs::bpl::Primitive;
use burin_primitives::index::{self, Selection};
use burin_primitives::{Options, call};
use smallvec::SmallVec;

use crate::track;

pub type Path = SmallVec<[Level; 1]>;

#[derive(Clone, Debug)]
pub enum Level {
    /// `.name`.
    Field(Label),
    /// Whole numbers, one for each leading axis.
    At(SmallVec<[i64; 3]>),
    /// The selectors of `.[I J]`.
    Paired(Value),
    /// The selectors of `I⌷`.
    Crossed(Value),
    /// One level of a path of `⊃`.
    Picked(Value),
}

impl Level {
    /// The levels that `x⌷` or `x⊃` selects through.
    pub fn of_call(primitive: Primitive, x: &Value) -> Result<Path> {
        if x.rank() > 1 {
            bail!(Rank, "a target's {} needs a vector of selectors, not {}", primitive.glyph(), x.describe());
        }
        let picked = |level: Value| level.as_text().map_or(Self::Picked(level), |key| Self::Field(key.into()));
        Ok(match primitive {
            Primitive::Squad => Path::from([Self::Crossed(x.clone())]),
            _ if x.is_text() => Path::from([picked(x.clone())]),
            _ => x.items().map(picked).collect(),
        })
    }

    #[inline]
    pub fn read(&self, cx: &Context, from: Value) -> Result<Value> {
        if let Some(at) = self.position(from.layout()) {
            return Ok(track::item(&from, at, &cx.numerics));
        }
        let options = &Options::default();
        track::rearrange_one(from, &|from| match self {
            Self::Field(key) => call(cx, Primitive::RightShoe, Some((&**key).into()), from, options),
            Self::At(positions) => index::paired(cx, &from, &Array::vector(positions.to_vec()).into()),
            Self::Paired(selectors) => index::paired(cx, &from, selectors),
            Self::Crossed(selectors) => call(cx, Primitive::Squad, Some(selectors.clone()), from, options),
            Self::Picked(level) => {
                call(cx, Primitive::RightShoe, Some(Array::list(vec![level.clone()])?.into()), from, options)
            }
        })
    }

    /// The row-major position of the one item that this selects, where that is plain to see.
    #[inline]
    pub fn position(&self, layout: &Layout) -> Option<usize> {
        match self {
            Self::Field(key) if layout.rank() == 1 => layout.keys(0)?.position(key),
            Self::Paired(selectors) if layout.rank() == 1 && selectors.shape() == [1] => {
                layout.keys(0)?.position(&selectors.item(0).as_text()?)
            }
            Self::At(positions) if positions.len() == layout.rank() && layout.rank() > 0 => {
                positions.iter().zip(layout.shape()).try_fold(0, |offset, (&at, &len)| {
                    let at = usize::try_from(if at < 0 { at + len as i64 } else { at }).ok()?;
                    (at < len).then(|| offset * len + at)
                })
            }
            _ => None,
        }
    }

    pub fn locate(&self, cx: &Context, layout: &Layout) -> Result<Selection> {
        match self {
            Self::Field(key) => index::locate_level(cx, layout, &(&**key).into()),
            Self::At(positions) => index::locate(cx, layout, &Array::vector(positions.to_vec()).into(), true),
            Self::Paired(selectors) => index::locate(cx, layout, selectors, true),
            Self::Crossed(selectors) => index::locate(cx, layout, selectors, false),
            Self::Picked(level) => index::locate_level(cx, layout, level),
        }
    }

    /// Whether this holds paths that go on into nested items, which only tracking can follow.
    pub fn enters_items(&self, layout: &Layout) -> bool {
        matches!(self, Self::Paired(selectors) | Self::Crossed(selectors) if index::enter_items(layout, selectors))
    }

    pub fn selectors(&self) -> Option<&Value> {
        match self {
            Self::Field(_) | Self::At(_) => None,
            Self::Paired(selectors) | Self::Crossed(selectors) | Self::Picked(selectors) => Some(selectors),
        }
    }

    /// Whether both are the same but for their [`Self::selectors`].
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Field(a), Self::Field(b)) => a == b,
            (Self::At(a), Self::At(b)) => a == b,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

pub fn read(cx: &Context, from: Value, path: &[Level]) -> Result<Value> {
    path.iter().try_fold(from, |value, level| level.read(cx, value))
}
