//! Mistakes of spacing and brackets.

use burin_analysis_core::Diagnostic;
use burin_glyphs::bpl::{Operator, Primitive};
use burin_syntax_core::TextRange;

use super::{View, quote};
use crate::code::Code;
use crate::hir::Literal;
use crate::step::{Category, Op, Selector, Value};

/// `+/÷≢x`: three monadic calls, where the middle function was meant to combine the other two.
pub(super) fn train_without_space(view: &View, at: Value) -> Option<Diagnostic> {
    use Primitive::*;
    let monad = |value| view.call(value).filter(|call| call.0.is_none()).map(|(_, function, right)| (function, right));
    let (f, rest) = monad(at)?;
    let (g, rest) = monad(rest)?;
    let (h, argument) = monad(rest)?;
    let is_reduction = |value| matches!(view.derivation(value), Some((_, Operator::Slash | Operator::SlashBar)));
    let summarises = |value| is_reduction(value) || matches!(view.primitive(value), Some(EqualUnderbarSlash | UpArrow));
    let combines = matches!(
        view.primitive(g)?,
        Obelus | Minus | Plus | Times | Comma | Equals | NotEquals | EqualUnderbar | EqualUnderbarSlash
    );
    let gives_array = view.fact(rest).subject().and_then(|it| it.rank()).is_some_and(|rank| rank > 0);
    let is_pointless =
        matches!(view.primitive(f), Some(RightTack | LeftTack)) || summarises(f) && summarises(h) && !gives_array;
    if !(combines && is_pointless && view.between(f, g)?.is_empty() && view.between(g, h)?.is_empty()) {
        return None;
    }
    // A longer train goes on in pairs, as in `⊢-+/÷≢x`.
    let (mut last, mut argument) = (h, argument);
    while let Some((g, rest)) = monad(argument).filter(|&(g, _)| view.between(last, g) == Some(""))
        && let Some(next) = monad(rest).filter(|&(h, _)| view.between(g, h) == Some("") && summarises(h))
    {
        (last, argument) = next;
    }
    let (range, train) = (view.extent(at), view.extent(f).cover(view.extent(last)));
    let argument_text = view.source[TextRange::new(train.end(), range.end())].trim_start_matches('⁝');
    let message = format!("this is read as {}, with no train", quote(&view.reading.bracketed_value(at, view.source)));
    let stands_alone =
        matches!(view.user(at), None | Some(Op::Assign { .. } | Op::Output(_))) && view.call(argument).is_none();
    let train = &view.source[train];
    let meant = if stands_alone { format!("{train} {argument_text}") } else { format!("({train}){argument_text}") };
    Some(Code::TrainWithoutSpace.suggest(range, message, "to call the train", meant))
}

/// `price -discount` and `n n⍴0`: a value beside a call, which was meant to be its left argument or part of that.
pub(super) fn call_split_in_strand(view: &View, at: Value) -> Option<Diagnostic> {
    let Op::Strand(items) = view.op(at) else { return None };
    (1..items.len()).find_map(|position| {
        let (before, item) = (items[position - 1], items[position]);
        let (left, function, right) = view.call(item)?;
        let gap = view.between(before, item).filter(|gap| !gap.contains('('))?;
        let range = view.extent(before).cover(view.extent(item));
        let range = Some(range).filter(|_| !gap.contains(')')).unwrap_or(view.extent(at));
        let message = format!("this is a strand of {} and {}", quote(view.text(before)), quote(view.text(item)));
        let Some(left) = left else {
            let glyph = view.primitive(function).or_else(|| view.primitive(view.derivation(function)?.0))?;
            glyph.record().dyad.filter(|it| {
                it.pervasive
                    || matches!(glyph, Primitive::Comma | Primitive::Rho | Primitive::UpArrow | Primitive::DownArrow)
            })?;
            let split = view.extent(function).end();
            let meant = format!(
                "{} {}",
                &view.source[TextRange::new(range.start(), split)],
                &view.source[TextRange::new(split, range.end())]
            );
            return Some(Code::SplitCall.suggest(range, message, "to make one call", meant));
        };
        let is_token = |value| {
            matches!(view.op(value), Op::Load(_) | Op::Literal(_) | Op::Select { .. }) && !view.is_grouped(value)
        };
        let is_spaced = view.between(function, right)?.starts_with(' ') && view.between(left, function)?.ends_with(' ');
        let takes_list = view.primitive(function).is_some_and(|it| it.record().dyad.is_some_and(|it| !it.pervasive));
        if !(is_token(before) && is_token(left) && (takes_list || is_spaced)) {
            return None;
        }
        let first = items[..position].iter().rposition(|&it| !is_token(it)).map_or(0, |it| it + 1);
        let list = Vec::from_iter(items[first..position].iter().chain([&left]).map(|&it| view.text(it))).join(" ");
        let range = view.extent(items[first]).cover(range);
        let call = &view.source[TextRange::new(view.extent(left).end(), range.end())];
        let message = format!("{message}, since a left argument is one token");
        Some(Code::SplitCall.suggest(range, message, "to pass them all", format!("[{list}]{call}")))
    })
}

/// `[f x]`: in brackets a space separates items, so the function isn't called.
pub(super) fn call_split_in_list(view: &View, at: Value) -> Option<Diagnostic> {
    let (items, is_index): (Vec<_>, _) = match view.op(at) {
        Op::List(entries) => (entries.iter().map(|it| (it.value, it.key.is_some())).collect(), false),
        Op::Select { selector: Selector::Items(values), .. } => (values.iter().map(|&it| (it, false)).collect(), true),
        _ => return None,
    };
    let is_function = |value| {
        view.fact(value).category() == Some(Category::Function) && view.primitive(value) != Some(Primitive::Colon)
    };
    let position = items
        .windows(2)
        .position(|pair| is_function(pair[0].0) && view.fact(pair[1].0).subject().is_some() && !pair[1].1)?;
    let ((function, is_keyed), (argument, _)) = (items[position], items[position + 1]);
    let is_called = matches!(view.user(at), Some(Op::AsFunction(_) | Op::Supply { .. } | Op::Derive { .. }));
    let is_only_function = items.iter().filter(|it| is_function(it.0)).count() == 1;
    let is_constant = matches!(view.op(argument), Op::Literal(_)) && !matches!(view.op(function), Op::Load(_));
    let left =
        position.checked_sub(1).map(|it| items[it].0).filter(|_| !is_keyed && view.primitive(function).is_some());
    let is_likely = is_index || is_keyed || is_only_function && !is_called && (!is_constant || left.is_some());
    if !is_likely
        || !view.between(function, argument)?.trim().is_empty()
        || left.is_some_and(|it| view.between(it, function).is_none_or(|it| !it.trim().is_empty()))
    {
        return None;
    }
    let range = view.extent(left.unwrap_or(function)).cover(view.extent(argument));
    let message =
        format!("in brackets a space separates items, so {} is an item and isn't called", quote(view.text(function)));
    Some(Code::SplitCall.suggest(range, message, "to call it", format!("({})", &view.source[range])))
}

/// `f⍣3 5`: the argument joins the operand's strand, and nothing is left to call the function on.
pub(super) fn operand_takes_argument(view: &View, at: Value) -> Option<Diagnostic> {
    let &Op::Derive { operator: supplied, .. } = view.op(at) else { return None };
    let &Op::Supply { operator, right } = view.op(supplied) else { return None };
    let (Op::Operator(operator), Op::Literal(Literal::Vector(_))) = (view.op(operator), view.op(right)) else {
        return None;
    };
    let is_one_number = matches!(operator, Operator::StarDiaeresis);
    let mut whole = at;
    while let Some(user) = view.users[whole].filter(|&it| matches!(view.op(it), Op::BindLeft { .. } | Op::Atop { .. }))
    {
        whole = user;
    }
    let is_uncalled = match view.user(whole) {
        None => view.reading.dfn.is_none() || is_one_number,
        Some(Op::Assign { .. }) => is_one_number,
        user => matches!(user, Some(Op::Output(_))),
    };
    let strand = view.text(right);
    let (operand, argument) =
        strand.split_once(' ').filter(|_| is_uncalled && !strand.starts_with(['[', '"', '\'']))?;
    let message =
        format!("{} is all the operand of `{}`, so the function is never called", quote(strand), operator.glyph());
    Some(Code::OperandTakesArgument.suggest(
        view.extent(right),
        message,
        "to separate the argument",
        format!("{operand}⊢{argument}"),
    ))
}

/// `["mean":f x;"n":3]`: an item of several runs isn't keyed, so its `:` makes a record inside the list.
pub(super) fn nested_field(view: &View, at: Value) -> Option<Diagnostic> {
    let Op::List(entries) = view.op(at) else { return None };
    entries.iter().filter(|entry| entry.key.is_none()).find_map(|entry| {
        let (range, text) = (view.extent(entry.value), view.text(entry.value));
        let key = text.strip_prefix('"')?.split_once('"').filter(|(_, rest)| rest.starts_with(':'))?.0;

        let value = text[key.len() + 3..].trim_start();
        let message = format!("this item has several runs, so it has no key, and \"{key}\" is a key inside it");
        (!view.is_grouped(entry.value) && value.contains(' '))
            .then(|| Code::NestedField.suggest(range, message, "to make it a field", format!("\"{key}\":({value})")))
    })
}
