//! Making and changing BPL programs, from the manifest's glyphs, options and examples.

use std::sync::LazyLock;

use burin_glyphs::bpl::LANGUAGE;
use burin_glyphs::{Category, Meaning};
use burin_syntax_bpl::{Options, tokens};
use fastrand::Rng;

use crate::pick;

/// Numbers of every kind, and at the edges of each.
const NUMBERS: &str = "0 1 2 3 ¯1 ¯2 0.5 ¯0 7 64 300 1e15 ¯1e15 1e308 1e¯320 ∞ ¯∞ $n $t $f 0ₓ 2ₓ ¯3ₓ 255ₓ₁ 2ₓ₂ ¯1ₓ₄ \
    4ₓ₈ 9223372036854775807ₓ ¯9223372036854775808ₓ 4294967296 0ᵣ 3ᵣ ¯2ᵣ7 18446744073709551617ᵣ 1.5ₛ 2ₕ 0j1 2j¯1ₛ";

/// Values of every structure: empty, nested, keyed, named, and holding functions.
const VALUES: &[&str] = &[
    "⍬",
    "''",
    "'a'",
    "\"ab\"",
    "\"a\"",
    "(⊂1)",
    "(⊂1 2)",
    "[1]",
    "[1 2 3]",
    "[2 0 1]ₓ",
    "[$t $f $t]",
    "[1 'a' 2ₓ]",
    "[1 2⋄3 4]",
    "[\"ab\"⋄\"cd\"]",
    "(2 3⍴⍳6)",
    "(2 3 4⍴⍳24)",
    "(0 3⍴0)",
    "(3 0⍴0)",
    "(0 1e9⍴0)",
    "(0⍴⊂1 2)",
    "(⍬:⍬)",
    "[[1 2] [3 [4]] ⍬]",
    "[\"ab\" \"c\"]",
    "[\"a\":1 \"b\":2]",
    "[\"b\":[1 2] 3]",
    "([\"i\":2 \"j\":3]⍴⍳6)",
    "([\"a\" \"b\";\"c\" \"a\"]:[1 2⋄3 4])",
    "[+ -]",
    "[\"f\":{⍵}]",
    "(⍳70)",
    "(0.5×⍳9)",
    "a",
    "b",
    "⍵",
    "⍺",
];

const MARKS: &[&str] =
    &["²", "⁻¹", "⁰", "ᵀ", "ᵘ", "₀", "₁", "₋₁", "₀ ₁", "ₓ", "ₓ₁", "ₐ", "ᵣ", "ₕ", "ₛ", ".a", ".[0]", ".(a)"];

/// The input lines of each example on a help page.
static EXAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let input =
        |example: &str| example.lines().filter_map(|it| it.strip_prefix("      ")).collect::<Vec<_>>().join("\n");
    LANGUAGE.meanings.iter().flat_map(Meaning::examples).map(input).collect()
});

/// Changes a program at a token, so that it is likely still to parse.
pub fn change(rng: &mut Rng, text: &str) -> String {
    let tokens = tokens(text, Options::default());
    if tokens.is_empty() || rng.u8(..20) == 0 {
        return if rng.bool() { pick(rng, &EXAMPLES) } else { statement(rng, 3) };
    }
    let range = std::ops::Range::<usize>::from(tokens[rng.usize(..tokens.len())].range);
    let (before, old, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let category = LANGUAGE.meanings.iter().find(|it| it.spelling == old).map(|it| it.category);
    let new = match (rng.u8(..12), category) {
        (0, _) => String::new(),
        (1, _) => format!("{old}{}", pick(rng, MARKS)),
        (2, _) => format!("{}{old}", function(rng, 1)),
        (3, _) => {
            format!("{}{old}", pick(rng, &LANGUAGE.meanings.iter().flat_map(Meaning::spellings).collect::<Vec<_>>()))
        }
        (4, _) => return format!("{text}\n{}", statement(rng, 2)),
        (5..8, Some(Category::Function | Category::System)) => function(rng, 2),
        (_, Some(category)) => meaning(rng, category).spelling.into(),
        (_, None) => value(rng, 1),
    };
    format!("{before}{new}{after}")
}

pub fn statement(rng: &mut Rng, depth: u8) -> String {
    let (name, right) = (pick(rng, &["a", "b"]), call(rng, depth));
    match rng.u8(..12) {
        0 | 1 => format!("{name}←{right}"),
        2 => format!("{name}←{} ⋄ {name}⁝{}←{right}", value(rng, 1), function(rng, 1)),
        3 => format!("{name}←{} ⋄ {name}.[{}]←{right}", value(rng, 1), value(rng, 0)),
        4 => format!("{name}←{} ⋄ ({} {} {name})←{right}", value(rng, 1), value(rng, 0), function(rng, 0)),
        _ => right,
    }
}

fn call(rng: &mut Rng, depth: u8) -> String {
    let left = if rng.bool() { value(rng, depth.saturating_sub(1)) } else { String::new() };
    format!("{left} {} {}", function(rng, depth), value(rng, depth))
}

pub fn function(rng: &mut Rng, depth: u8) -> String {
    let inner = depth.saturating_sub(1);
    match rng.u8(..if depth == 0 { 6 } else { 14 }) {
        0..5 => meaning(rng, Category::Function).spelling.into(),
        5 => format!("({})", meaning(rng, Category::System).spelling),
        6..8 => format!("({}{})", function(rng, inner), meaning(rng, Category::MonadicOperator).spelling),
        8..11 => {
            let right = if rng.bool() { function(rng, inner) } else { value(rng, 0) };
            format!("({}{}{right})", function(rng, inner), meaning(rng, Category::DyadicOperator).spelling)
        }
        11 => format!("({}{})", function(rng, inner), pick(rng, MARKS)),
        12 => format!("({} {})", value(rng, 0), function(rng, inner)),
        _ => format!("{{{} {} ⍵}}", value(rng, inner), function(rng, inner)),
    }
}

fn value(rng: &mut Rng, depth: u8) -> String {
    let inner = depth.saturating_sub(1);
    match rng.u8(..if depth == 0 { 6 } else { 10 }) {
        0..3 => pick(rng, &NUMBERS.split(' ').collect::<Vec<_>>()).into(),
        3..6 => pick(rng, VALUES).into(),
        6 => format!("[{} {}]", value(rng, inner), value(rng, inner)),
        7 => {
            let options: Vec<_> = LANGUAGE.meanings.iter().flat_map(|it| it.options).collect();
            format!("[\"{}\":{}]", pick(rng, &options), value(rng, inner))
        }
        _ => format!("({})", call(rng, inner)),
    }
}

fn meaning(rng: &mut Rng, category: Category) -> &'static Meaning {
    pick(rng, &LANGUAGE.meanings.iter().filter(|it| it.category == category).collect::<Vec<_>>())
}
