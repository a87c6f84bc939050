//! Number literals and conversion marks, as plain data.

/// A number as it was written. It has no width until it is evaluated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub digits: Digits,
    /// Any mark can meet any digits, through a marked group such as `[1r2 1j2]ₛ`.
    pub mark: Option<Conversion>,
}

/// Each part is ASCII that Rust's `parse` reads: `-12`, `.5e-3`, `inf`, `NaN`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Digits {
    Real(Box<str>),
    Complex(Box<[Box<str>; 2]>),
    /// Two integers, of which the second isn't zero.
    Rational(Box<[Box<str>; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    /// `ₓ`.
    Integer,
    /// `ₓ₁`.
    U8,
    /// `ₓ₂`.
    I16,
    /// `ₓ₄`.
    I32,
    /// `ₓ₈`.
    I64,
    /// `ₕ`.
    Half,
    /// `ₛ`.
    Single,
    /// `ₚ`.
    Double,
    /// `ₐ`.
    Real,
    /// `ᵣ`. On a literal written as an integer it keeps every digit; on another it converts the float.
    Unbounded,
}

impl Number {
    /// Reads the text of a number token.
    pub fn read(text: &str) -> Self {
        let (text, mark) = Conversion::split(text);
        let pair = |(first, second)| Box::new([ascii(first), ascii(second)]);
        let digits = match (text.split_once(['j', 'J', 'ⱼ']), text.split_once(['r', 'ᵣ'])) {
            (Some(parts), _) => Digits::Complex(pair(parts)),
            (_, Some(parts)) => Digits::Rational(pair(parts)),
            _ => Digits::Real(ascii(text)),
        };
        Self { digits, mark }
    }
}

fn ascii(part: &str) -> Box<str> {
    let mut plain = String::with_capacity(part.len());
    for c in part.chars().map(crate::token::glyph) {
        match c {
            '¯' => plain.push('-'),
            '∞' => plain.push_str("inf"),
            'E' | 'ₑ' => plain.push('e'),
            _ => plain.push(c),
        }
    }
    plain.into()
}

impl Conversion {
    const ALL: [Self; 10] = {
        use Conversion::*;
        [Integer, U8, I16, I32, I64, Half, Single, Double, Real, Unbounded]
    };

    /// Takes the mark off the end of a token.
    pub fn split(text: &str) -> (&str, Option<Self>) {
        let marked = Self::ALL.into_iter().find_map(|mark| Some((text.strip_suffix(mark.text())?, Some(mark))));
        marked.unwrap_or((text, None))
    }

    /// How it is written.
    pub fn text(self) -> &'static str {
        match self {
            Self::Integer => "ₓ",
            Self::U8 => "ₓ₁",
            Self::I16 => "ₓ₂",
            Self::I32 => "ₓ₄",
            Self::I64 => "ₓ₈",
            Self::Half => "ₕ",
            Self::Single => "ₛ",
            Self::Double => "ₚ",
            Self::Real => "ₐ",
            Self::Unbounded => "ᵣ",
        }
    }
}
