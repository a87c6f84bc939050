//! The functions that a search builds trains from, and what each costs. None has an effect in its record.

use burin_array::{Kind, Value};
use burin_glyphs::bpl::Primitive;

use crate::Interpreter;
use crate::function::pervades;

/// The glyphs that everyday answers are made of, with one argument and with two. The rest cost twice as much.
const COMMON_MONADS: &str = "≢⌽⍳⍴,<>⍋⍒∪↑⍉∊⍸-|⌊⌈~÷×⊂⊃↕⍷↦≠√";
const COMMON_DYADS: &str = "+-×÷,#=≠<>⌈⌊|*↑↓⍴⌽⍳∊~≡⌷⊃⊆";

/// The glyphs that are worth reducing, scanning or tabulating with.
const COMMON_FOLDS: &str = "+×⌈⌊";
const RARE_FOLDS: &str = "-÷∧∨≠=,<>≤≥";

/// The glyphs that are worth giving a small number on the left, or on the right.
const TAKE_A_LEFT: &str = "+-×÷*|⌈⌊=≠<>≤≥↑↓⌽⊖⍴#⊃⌷↕,⊥⊤√⍟○⍭!↦";
const TAKE_A_RIGHT: &str = "-÷*,~⍳↦";

/// What takes time in proportion to the size of a number.
pub const SLOW: [char; 3] = ['⍭', '!', '⍣'];

/// Derived functions that no rule below makes.
const MORE_MONADS: [&str; 12] =
    ["⍸⁻¹", "#⁻¹", "+\\⁻¹", "⍭⁻¹", "(10⊥⁻¹)", "•ucs", "•c", "(1•c)", "(¯1•c)", "-⍨/", "-.×", "(0 0⍉)"];
const MORE_DYADS: [&str; 7] = ["+.×", "∧.=", "∨.∧", "⌊.+", "#⁻¹", "⊥⁻¹", "(+/⊢)⌸"];

pub struct Parts {
    pub monads: Vec<Part>,
    pub dyads: Vec<Part>,
}

pub struct Part {
    pub text: String,
    pub function: Value,
    pub action: Action,
    pub cost: usize,
}

/// How a function is given a term's value: alone, or with a constant.
pub enum Action {
    Alone,
    Left(Value),
    Right(Value),
}

impl Parts {
    /// The parts that could be of use for this example, cheapest first.
    pub fn new(interpreter: &mut Interpreter, x: Option<&Value>, y: &Value, result: &Value, are_small: bool) -> Self {
        let given = || x.into_iter().chain([y, result]);
        // Operators for tables and for nesting come later where the example has neither.
        let tabular = if given().any(|it| it.rank() > 1) { 0 } else { 3 };
        let nested = if given().any(|it| it.items().any(|item| !item.is_atom())) { 0 } else { 2 };
        let constants = constants(interpreter, given().any(|it| it.kind() == Kind::Char), result);
        let (mut monads, mut dyads, mut bound) = (Vec::new(), Vec::new(), Vec::new());
        let is_usable = |it: &Primitive| it.record().effects.is_empty() && !"⊣⊢:".contains(it.glyph());
        for primitive in Primitive::ALL.into_iter().filter(is_usable) {
            let (f, cost) = (primitive.glyph(), |common: &str| if common.contains(primitive.glyph()) { 2 } else { 4 });
            let (monad, dyad) = (cost(COMMON_MONADS), cost(COMMON_DYADS));
            monads.extend([(f.into(), monad), (format!("{f}⍨"), dyad + 2)]);
            dyads.extend([(f.into(), dyad), (format!("{f}⍨"), dyad + 1)]);
            for (parts, cost, dyadic) in [(&mut monads, monad, false), (&mut dyads, dyad, true)] {
                parts.extend((!pervades(primitive, dyadic)).then(|| (format!("{f}¨"), cost + 1 + nested)));
                let has_rows = dyadic || !pervades(primitive, dyadic);
                parts.extend(has_rows.then(|| (format!("{f}⍤1"), cost + 2 + tabular)));
            }
            if COMMON_FOLDS.contains(f) || RARE_FOLDS.contains(f) {
                let fold = cost(COMMON_FOLDS) + 1;
                let costs =
                    [("/", 0), ("\\", 0), ("⌿", tabular), ("⍀", tabular), ("/¨", 1 + nested), ("⊗⍨", 1 + tabular)];
                monads.extend(costs.map(|(operator, more)| (format!("{f}{operator}"), fold + more)));
                dyads.push((format!("{f}⊗"), dyad + 1 + tabular));
            }
            for (constant, more) in &constants {
                bound.extend(TAKE_A_LEFT.contains(f).then_some((constant, f, true, dyad + more)));
                bound.extend(TAKE_A_RIGHT.contains(f).then_some((constant, f, false, dyad + more + 1)));
            }
        }
        monads.extend(MORE_MONADS.map(|text| (text.into(), 5)));
        dyads.extend(MORE_DYADS.map(|text| (text.into(), 5)));
        let mut value = |text: &str| interpreter.run("<part>", text, false).ok().flatten();
        let [mut monads, dyads] = [monads, dyads].map(|all: Vec<(String, usize)>| {
            let part =
                |(text, cost): (String, _)| Some(Part { function: value(&text)?, text, action: Action::Alone, cost });
            all.into_iter().filter_map(part).collect::<Vec<_>>()
        });
        monads.extend(bound.into_iter().filter_map(|((written, constant), f, is_left, cost)| {
            let (text, action) = match is_left {
                true => (format!("{written}{f}"), Action::Left(constant.clone())),
                false => (format!("{f}↢{written}"), Action::Right(constant.clone())),
            };
            Some(Part {
                text,
                function: dyads.iter().find(|it| it.text.chars().eq([f]))?.function.clone(),
                action,
                cost,
            })
        }));
        let [monads, dyads] = [monads, dyads].map(|mut parts| {
            parts.retain(|part| are_small || !part.text.contains(SLOW));
            parts.sort_by_key(|part| part.cost);
            parts
        });
        Self { monads, dyads }
    }
}

/// Small numbers and the result's shape, each with its text and with what it adds to a cost.
fn constants(interpreter: &mut Interpreter, has_text: bool, result: &Value) -> Vec<((String, Value), usize)> {
    let lengths = result.shape().iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
    let small = [("0", 1), ("1", 1), ("2", 1), ("¯1", 2), ("3", 3), ("¯2", 3), ("10", 3), ("100", 3)];
    let mut texts: Vec<_> = small.into_iter().chain(has_text.then_some(("' '", 2))).collect();
    let from_end = format!("¯{lengths}");
    for own in [&lengths, &from_end].into_iter().take(if result.rank() == 1 { 2 } else { result.rank().min(1) }) {
        texts.extend((!texts.iter().any(|it| it.0 == own)).then_some((own.as_str(), 3)));
    }
    let constant =
        |(text, cost): (&str, _)| Some(((text.to_owned(), interpreter.run("<part>", text, false).ok()??), cost));
    texts.into_iter().filter_map(constant).collect()
}
