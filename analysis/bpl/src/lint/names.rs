//! Names that are unused, hide another by mistake, or aren't defined.

use burin_analysis_core::{Diagnostic, nearest};
use burin_glyphs::Category;
use burin_glyphs::bpl::{LANGUAGE, System};
use burin_syntax_bpl::confusable;
use burin_syntax_core::{TextRange, TextSize};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::Code;
use crate::hir::{Dfn, Expression, Statement};
use crate::resolve::{Mention, resolve};
use crate::{Access, Reading};

/// Words of other languages, and what BPL writes for them.
const FOREIGN: &[(&str, &str)] = &[
    ("True", "$t"),
    ("true", "$t"),
    ("False", "$f"),
    ("false", "$f"),
    ("and", "∧"),
    ("&&", "∧"),
    ("&", "∧"),
    ("or", "∨"),
    ("not", "~"),
    ("len", "≢"),
    ("sum", "+/"),
    ("print", "⎕←"),
    ("^", "*"),
    ("%", "|⍨"),
    ("inf", "∞"),
    ("nan", "$n"),
    ("⍲", "⊼"),
    ("⍱", "⊽"),
];

pub(crate) fn unused_name(name: &str, range: TextRange) -> Diagnostic {
    Code::UnusedName.warning(range, format!("`{name}` is never used"))
}

/// Lints the local names of a statement's dfns.
pub(super) fn locals(text: &str, statement: &Expression, dfns: &[&Dfn], readings: &[Reading]) -> Vec<Diagnostic> {
    let mentions = resolve(statement, text, readings.iter());
    let dfns: FxHashMap<_, _> = dfns.iter().map(|dfn| (dfn.range, *dfn)).collect();
    // A name that may be in an inner product, or in a statement that doesn't bind, counts as used.
    let mut seen: FxHashSet<_> =
        mentions.iter().filter(|it| it.access != Access::Define).map(|it| (it.scope, &it.name)).collect();
    let mut lints = Vec::new();
    for (at, definition) in mentions.iter().enumerate() {
        let Mention { range, name, scope, .. } = definition;
        let Some(dfn) = scope.and_then(|scope| dfns.get(&scope)).filter(|dfn| !dfn.scope.reads_by_text) else {
            continue;
        };
        if name.starts_with('_') || !seen.insert((*scope, name)) {
            continue;
        }
        let is_around = |it: &&Expression| it.range.contains_range(*range);
        let around = dfn.bodies.iter().flatten().flat_map(Statement::expressions).find(is_around);
        let in_statement = mentions[..at]
            .iter()
            .rev()
            .take_while(|it| around.is_some_and(|around| around.range.contains_range(it.range)));
        lints.push(match in_statement.filter(|it| it.name == *name).last() {
            Some(outer) => shadowed_update(text, definition, outer),
            None => unused_name(name, *range),
        });
    }
    lints
}

/// `total←total+⍵`, where nothing reads the new local.
fn shadowed_update(text: &str, local: &Mention, outer: &Mention) -> Diagnostic {
    let name = &local.name;
    let lint = Code::ShadowedUpdate
        .warning(local.range, format!("this makes a local `{name}`, and the outer one doesn't change"));
    let is_first = text.get(local.range.end().into()..outer.range.start().into()).is_some_and(|gap| gap.trim() == "←");
    let mut after = text[outer.range.end().into()..].chars();
    let function = after.next().filter(|&it| is_first && burin_glyphs::bpl::Primitive::from_char(it).is_some());
    match function.filter(|_| after.next().is_some_and(|it| burin_glyphs::bpl::Operator::from_char(it).is_none())) {
        Some(function) => {
            let meant = format!("{name}{function}←");
            let range = TextRange::new(local.range.start(), outer.range.end() + TextSize::of(function));
            lint.with_hint(format!("to update the outer one, write `{meant}`")).with_fix(range, meant)
        }
        None => lint
            .with_hint(format!("to update the outer one, write `{name}⊢←`"))
            .with_fix(local.range, format!("{name}⊢")),
    }
}

/// Explains an undefined name by its own spelling, if that shows what was meant.
pub(super) fn explain_undefined(failure: &mut Diagnostic, text: &str) {
    let (range, name) = (failure.range, &text[failure.range]);
    let (hint, meant): (_, String) = if let Some(hint) = burin_syntax_bpl::name_hint(name) {
        (hint, name.chars().filter_map(|c| confusable(c).map_or(Some(c), |it| it.meant)).collect())
    } else if let Some((before, word)) = name.split_once('`')
        && let Some(record) = LANGUAGE.by_name(word)
    {
        (
            format!("a backtick name is a way to type `{}`, and only works as you type", record.spelling),
            format!("{before}{}", record.spelling),
        )
    } else if name.contains('`') {
        failure.hint =
            Some("a backtick starts a glyph's name as you type, and this isn't the name of one glyph".into());
        return;
    } else if text[range.end().into()..].trim_start().starts_with('=') && range.start() == TextSize::new(0) {
        let equals = text.find('=').unwrap_or_default();
        *failure = failure
            .clone()
            .with_hint("`=` compares; to assign, write `←`")
            .with_fix(burin_syntax_core::range(equals, equals + 1), "←");
        return;
    } else if text.starts_with("# ") || text.starts_with("//") {
        failure.hint = Some("a comment starts with `⍝`".into());
        return;
    } else {
        return;
    };
    *failure = failure.clone().with_hint(hint).with_fix(range, meant);
}

/// Offers a defined name with a similar spelling, or else the glyph that the word names.
pub(crate) fn suggest_name<'a>(
    failure: &mut Diagnostic,
    text: &str,
    defined: impl Iterator<Item = &'a str> + Clone,
    mentioned: impl Iterator<Item = &'a str>,
) {
    let (range, name) = (failure.range, &text[failure.range]);
    if !burin_syntax_bpl::is_name(name) {
        return;
    }
    if defined.clone().any(|it| it == name) {
        failure.hint = Some(format!("`{name}` is only assigned later"));
        return;
    }
    let foreign = || FOREIGN.iter().find(|it| it.0 == name).map(|it| it.1);
    let glyph = || {
        LANGUAGE.by_name(name).filter(|it| it.category == Category::Function && name.len() > 2).map(|it| it.spelling)
    };
    let system = || System::from_name(name).filter(|_| name.len() > 2).map(|it| it.record().spelling);
    if let Some(meant) = foreign().or_else(|| nearest(name, defined.chain(mentioned))).or_else(system).or_else(glyph) {
        *failure = failure.clone().with_hint(format!("did you mean `{meant}`?")).with_fix(range, meant);
    }
}
