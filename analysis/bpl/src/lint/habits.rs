//! Spellings from APL, Python and other languages, which mean something else in BPL.

use burin_analysis_core::Diagnostic;
use burin_glyphs::bpl::{Operator, Primitive, System};
use burin_syntax_core::TextRange;
use rustc_hash::FxHashMap;

use super::{View, only_as_hint, quote};
use crate::code::Code;
use crate::hir::{Expression, Literal, PostfixForm, Primary, Term, Variable};
use crate::step::{Category, Op, Selector, Value};
use crate::walk::{Part, walk};

/// The habits that show without knowing any category.
pub(super) fn in_text(text: &str, expression: &Expression) -> Vec<Diagnostic> {
    let in_runs =
        expression.runs.iter().flat_map(|run| (0..run.terms.len()).filter_map(|at| apl_tokens(text, &run.terms[at..])));
    in_runs.chain(parenthesised_pattern(text, expression)).collect()
}

fn apl_tokens(text: &str, terms: &[Term]) -> Option<Diagnostic> {
    use Primary::{Operator as Glyph, Variable as Read};
    let habit = |last: TextRange, message: &str, purpose, meant: String| {
        Some(Code::AplHabit.suggest(terms[0].range.cover(last), message, purpose, meant))
    };
    match (&terms[0].primary, terms[0].postfixes.first(), terms.get(1).and_then(Term::bare)) {
        (Read(Variable::Alpha), None, Some(Read(Variable::Alpha))) => {
            habit(terms[1].range, "`⍺⍺` is `⍺` twice", "for the left operand", "⍶".into())
        }
        (Read(Variable::Omega), None, Some(Read(Variable::Omega))) => {
            habit(terms[1].range, "`⍵⍵` is `⍵` twice", "for the right operand", "⍹".into())
        }
        (Read(Variable::OwnFunction), None, Some(Read(Variable::OwnFunction))) => {
            habit(terms[1].range, "`∇∇` is `∇` twice", "for the operator itself", "⍢".into())
        }
        (Glyph(Operator::Jot), postfix, next) => {
            let (last, function) = match (postfix.map(|it| (&it.form, it.range)), next) {
                (Some((PostfixForm::Field(name), range)), _) => (range, name.to_string()),
                (Some((PostfixForm::Scope(inner), range)), _) => (range, format!("({})", &text[inner.range])),
                (None, Some(Glyph(Operator::Dot))) => (terms.get(2)?.extent(), text[terms[2].extent()].into()),
                _ => return None,
            };
            habit(
                last,
                "`∘.` is two operators with nothing between them",
                "for an outer product",
                format!("{function}⊗"),
            )
        }
        (Primary::Quad, None, Some(Read(Variable::Name(name)))) => {
            let range = terms[0].range.cover(terms[1].range);
            let message = format!("`⎕{name}` is a line of input beside the name `{name}`");
            Some(match System::from_name(name) {
                Some(system) => {
                    Code::AplHabit.suggest(range, message, "for the system function", system.record().spelling.into())
                }
                None => Code::AplHabit
                    .warning(range, message)
                    .with_hint("system functions start with `•`, and settings go to `•prefs`"),
            })
        }
        _ => None,
    }
}

fn parenthesised_pattern(text: &str, expression: &Expression) -> Option<Diagnostic> {
    expression.assignment.as_ref()?;
    let target = expression.runs.iter().rev().find_map(|run| run.terms.last())?;
    let Primary::Group(inner) = target.bare()? else { return None };
    let is_name = |run: &crate::hir::Run| matches!(&run.terms[..], [only] if only.name().is_some());
    let message = format!("{} is a selection from its last name, not a pattern", quote(&text[target.range]));
    let meant = format!("[{}]", &text[inner.range]);
    // `(f x)←` is a real selection, so this is only the hint for a failure.

    (inner.runs.len() > 1 && inner.runs.iter().all(is_name))
        .then(|| only_as_hint(Code::AplHabit.suggest(target.range, message, "to name each item", meant)))
}

/// `x2` is `x` beside `2`, which is only useful if `x` is a function.
pub(super) fn digits_in_names(view: &View, expression: &Expression) -> Vec<Diagnostic> {
    let loads = (0..view.users.len()).filter(|&at| matches!(view.op(at), Op::Load(_)));
    let categories: FxHashMap<_, _> = loads.map(|at| (view.extent(at), view.fact(at).category())).collect();
    let mut lints = Vec::new();
    walk(expression, &mut |part, in_scope| {
        let Part::Expression(inner) = part else { return };
        for pair in inner.runs.iter().filter(|_| !in_scope).flat_map(|run| run.terms.windows(2)) {
            let (Some(name), rest) = (pair[0].name(), &view.source[pair[0].range.end().into()..]) else { continue };
            let digits = &rest[..rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len())];
            let category = categories.get(&pair[0].range);
            if digits.is_empty()
                || matches!(category, Some(Some(it)) if *it != Category::Subject)
                || name.starts_with('`')
            {
                continue;
            }
            let range =
                TextRange::at(pair[0].range.start(), pair[0].range.len() + burin_syntax_core::TextSize::of(digits));
            let message = format!("a digit ends a name, so `{name}{digits}` is `{name}` beside {digits}");
            let lint = Code::DigitInName.suggest(range, message, "for one name", format!("{name}_{digits}"));
            lints.push(if category == Some(&None) { only_as_hint(lint) } else { lint });
        }
    });
    lints
}

/// `v[1]` is a strand, and `+/[0] m` is a call on `[0]`.
pub(super) fn bracket_index(view: &View, at: Value) -> Option<Diagnostic> {
    let Op::Strand(items) = view.op(at) else { return None };
    let is_list = |value| {
        matches!(view.op(value), Op::List(_) | Op::Literal(Literal::Vector(_))) && view.text(value).starts_with('[')
    };
    items.windows(2).find_map(|pair| {
        if let Some((_, function, axes)) =
            view.call(pair[0]).filter(|&(_, function, axes)| is_list(axes) && view.between(function, axes) == Some(""))
        {
            view.fact(axes).subject()?.wholes().filter(|it| it.len() == 1)?;
            let range = view.extent(function).cover(view.extent(axes));
            let message = format!("brackets don't choose an axis, so {} is the argument", quote(view.text(axes)));
            return Some(Code::BracketIndex.suggest(
                range,
                message,
                "for an axis",
                format!("{}⍠{}", view.text(function), view.text(axes)),
            ));
        }
        // In `v[1]+2` the list has become a left argument.
        let list = view.call(pair[1]).and_then(|call| call.0).unwrap_or(pair[1]);
        let closer = view.between(pair[0], list).filter(|gap| is_list(list) && matches!(*gap, "" | ")"))?;
        let indexed = if closer.is_empty() { view.text(pair[0]).into() } else { format!("({})", view.text(pair[0])) };
        let message =
            format!("brackets don't index, so this is a strand of {} and {}", quote(&indexed), quote(view.text(list)));
        let lint = Code::BracketIndex
            .warning(view.extent(list), message)
            .with_fix(view.extent(list), format!(".{}", view.text(list)));
        Some(lint.with_hint(format!("to index, write {}", quote(&format!("{indexed}.{}", view.text(list))))))
    })
}

/// `a<=b` is `a<(=b)`.
pub(super) fn ascii_operator(view: &View, first: Value) -> Option<Diagnostic> {
    use Primitive::*;

    let second = first.checked_sub(1).filter(|&second| view.between(first, second) == Some(""))?;
    let meant = match (view.primitive(first)?, view.primitive(second)?) {
        (LessThan, Equals) => "≤",
        (GreaterThan, Equals) => "≥",
        (Equals, Equals) => "=",
        (Exclamation | Tilde, Equals) | (LessThan, GreaterThan) => "≠",
        (Star, Star) => "*",
        (Stile, Stile) => "∨",
        (Plus, Equals) => "+←",
        (Minus, Equals) => "-←",
        (Times | Star, Equals) => "×←",
        _ => return None,
    };
    let is_dyadic = |value| matches!(view.user(value), Some(Op::Call { left: Some(_), .. }));
    let is_pair = match view.user(second)? {
        Op::Call { left: None, .. } => is_dyadic(first),
        Op::Atop { .. } => view.users[first] == view.users[second] && is_dyadic(view.users[first]?),
        _ => false,
    };
    let range = view.extent(first).cover(view.extent(second));
    let message =
        format!("`{}` is two functions, `{}` and `{}`", &view.source[range], view.text(first), view.text(second));
    is_pair.then(|| Code::AsciiOperator.suggest(range, message, "for the operator of other languages", meant.into()))
}

/// `mask/v` and `a/b`.
pub(super) fn slash_as_replicate(view: &View, at: Value) -> Option<Diagnostic> {
    let (operand, operator @ (Operator::Slash | Operator::SlashBar)) = view.derivation(at)? else { return None };
    let operand = view.fact(operand).subject().filter(|_| view.fact(operand).is_data())?;
    let (range, message) = (view.step(at).range, format!("`{}` only reduces", operator.glyph()));
    let is_number = operand.is_atom && operand.kind != crate::fact::Kind::Boolean && operator == Operator::Slash;
    let (purpose, meant) = if is_number { ("to divide", "÷") } else { ("to filter or replicate", "#") };
    Some(Code::AplHabit.suggest(range, message, purpose, meant.into()))
}

/// `[1,2,3]` has one item, and `[1, 2]` starts with a function.
pub(super) fn commas_in_list(view: &View, at: Value) -> Option<Diagnostic> {
    let (items, brackets): (Vec<_>, _) = match view.op(at) {
        Op::List(entries) => (entries.iter().map(|it| it.value).collect(), view.step(at).range),
        Op::Select { selector: Selector::Items(values), .. } => (values.clone(), view.step(at).range),
        _ => return None,
    };
    let is_comma = |value| view.primitive(value) == Some(Primitive::Comma);
    let (mut commas, mut parts) = (Vec::new(), Vec::new());
    let message = if let [mut rest] = items[..] {
        while let Some((Some(left), comma, right)) = view.call(rest).filter(|call| is_comma(call.1)) {
            commas.push(view.extent(comma));
            parts.push(left);
            rest = right;
        }
        parts.push(rest);
        let are_numbers =
            parts.iter().all(|&it| view.fact(it).subject().is_some_and(|it| it.is_atom && it.kind.is_number()));
        let are_literals = parts.iter().all(|&it| matches!(view.op(it), Op::Literal(_)));
        let is_keyed = matches!(view.op(at), Op::List(entries) if entries[0].key.is_some());

        Some("`,` joins, so these brackets hold one item")
            .filter(|_| (are_numbers || are_literals) && !is_keyed && !view.is_grouped(items[0]))?
    } else {
        let trailing = |&item: &Value| {
            if let Op::BindLeft { function, .. } = *view.op(item) {
                is_comma(function).then(|| view.extent(function))
            } else {
                None
            }
        };
        commas = items.split_last()?.1.iter().map(trailing).collect::<Option<_>>()?;
        "`,` is a function, so an item that ends with it is one too"
    };
    let mut meant = view.source[brackets].to_owned();
    for comma in commas.iter().rev() {
        meant.replace_range(
            std::ops::Range::<usize>::from(*comma - brackets.start()),
            if items.len() == 1 { " " } else { "" },
        );
    }
    (!commas.is_empty()).then(|| Code::CommasInList.suggest(brackets, message, "to separate items", meant))
}
