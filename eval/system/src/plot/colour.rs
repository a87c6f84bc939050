//! Colours, and the palettes that turn numbers into them.

use std::fmt;

use burin_array::Value;
use burin_eval_core::{Result, bail, error};

use crate::options::choose;
use crate::text;

/// Red, green, blue and alpha. A program's text never reaches the SVG as a colour: only these numbers do.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Colour([u8; 4]);

impl Colour {
    pub const INK: Self = Self([0x33, 0x33, 0x33, 0xff]);
    pub const RULE: Self = Self([0x99, 0x99, 0x99, 0xff]);
    pub const GRID: Self = Self([0xe6, 0xe6, 0xe6, 0xff]);
    const WHITE: Self = Self([0xff; 4]);

    /// Any colour that CSS can write.
    pub fn read(value: &Value) -> Result<Self> {
        let name = value.text("a colour")?;
        let unknown = |_| error!(Domain, "{} isn't a colour such as \"teal\" or \"#1f77b4\"", text::quoted(&name));
        Ok(Self(csscolorparser::parse(&name).map_err(unknown)?.to_rgba8()))
    }

    /// The colour of a series that has none of its own.
    pub fn nth(series: usize) -> Self {
        colorous::CATEGORY10[series % colorous::CATEGORY10.len()].into()
    }

    /// A colour for text that lies on this one.
    pub fn contrast(self) -> Self {
        let [red, green, blue, _] = self.0.map(f64::from);
        if 0.299 * red + 0.587 * green + 0.114 * blue < 140.0 { Self::WHITE } else { Self::INK }
    }
}

impl From<colorous::Color> for Colour {
    fn from(colour: colorous::Color) -> Self {
        Self([colour.r, colour.g, colour.b, 0xff])
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            [red, green, blue, 0xff] => write!(f, "#{red:02x}{green:02x}{blue:02x}"),
            [red, green, blue, alpha] => write!(f, "rgba({red},{green},{blue},{:.3})", f64::from(alpha) / 255.0),
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) enum Palette {
    Viridis,
    /// At least one colour, evenly spaced.
    Blend(Vec<Colour>),
}

impl Palette {
    pub fn read(value: &Value, what: &str) -> Result<Self> {
        if text::is_one(value) {
            let is_gray = choose(value, what, &[("viridis", false), ("gray", true)])?;
            return Ok(if is_gray { Self::Blend(vec![Colour([0, 0, 0, 0xff]), Colour::WHITE]) } else { Self::Viridis });
        }
        if value.size() == 0 {
            bail!(Domain, "{what} needs at least one colour");
        }
        value.items().map(|item| Colour::read(&item)).collect::<Result<_>>().map(Self::Blend)
    }

    /// The colour at a share of the way along, from 0 to 1.
    pub fn at(&self, share: f64) -> Colour {
        let Self::Blend(colours) = self else { return colorous::VIRIDIS.eval_continuous(share).into() };
        let place = share.clamp(0.0, 1.0) * (colours.len() - 1) as f64;
        let (from, to) = (colours[place.floor() as usize].0, colours[place.ceil() as usize].0);
        Colour(std::array::from_fn(|it| {
            (f64::from(from[it]) + place.fract() * (f64::from(to[it]) - f64::from(from[it]))).round() as u8
        }))
    }
}
