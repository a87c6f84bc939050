//! Turns the findings of each statement into the diagnostics of a file.

use burin_analysis_core::{Diagnostic, Label, Severity};
use burin_syntax_bpl::SyntaxKind;
use burin_syntax_core::{TextRange, TextSize};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Analysis, Statement};
use crate::code::Code;
use crate::fact::Home;
use crate::infer::Finding;
use crate::lint;

/// How many undefined names get a search for a similar one, which takes time in proportion to the file.
const MAX_SUGGESTIONS: usize = 20;

pub(super) fn gather(text: &str, analysis: &mut Analysis) {
    let mut diagnostics = std::mem::take(&mut analysis.diagnostics);
    let sound = || analysis.statements.iter().filter(|it| !it.is_broken);
    let mut in_calls = Vec::new();
    let mut after_execute = false;
    for statement in sound() {
        after_execute |= statement.summary.executes;
        let findings = statement.run.findings.iter().chain(statement.dfns.iter().flat_map(|it| &it.findings));
        for Finding { diagnostic, inside } in findings {
            let mut diagnostic = diagnostic.clone().shifted(statement.offset);
            // Code that is given as text can change any name.
            if after_execute && !statement.summary.reads.is_empty() {
                diagnostic.severity = Severity::Warning;
            }
            match inside {
                Some((home, range)) => in_calls.push((diagnostic, statement, *home, *range)),
                None => diagnostics.push(diagnostic),
            }
        }
    }
    if !in_calls.is_empty() {
        place_in_dfns(text, analysis, in_calls, &mut diagnostics);
    }
    let unexplained = diagnostics.iter_mut().filter(|it| it.code == Code::UndefinedName.name() && it.hint.is_none());
    for diagnostic in unexplained.take(MAX_SUGGESTIONS) {
        let locals = analysis.statement_at(diagnostic.range.start()).into_iter().flat_map(|it| &it.summary.reads);
        let defined = analysis.names.keys().map(|name| &**name);
        lint::suggest_name(diagnostic, text, defined, locals.map(|name| &**name));
    }
    if sound().count() == analysis.statements.len() && !analysis.executes {
        unused_names(&analysis.statements, &mut diagnostics);
    }
    if text.contains(ALLOW) {
        silence(text, analysis, &mut diagnostics);
    }
    diagnostics.sort_by_key(|it| (it.range.start(), it.range.end(), it.code));
    diagnostics.dedup_by(|a, b| (a.range, a.code) == (b.range, b.code));
    analysis.diagnostics = diagnostics;
}

/// Reports what fails inside a called dfn. If the dfn is wrong for any argument, its own warning becomes the report.
fn place_in_dfns(
    text: &str,
    analysis: &Analysis,
    in_calls: Vec<(Diagnostic, &Statement, Home, TextRange)>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let with_dfns = analysis.statements.iter().filter(|it| it.summary.has_dfns);
    let homes: FxHashMap<_, _> = with_dfns.map(|it| (it.summary.home, it.offset)).collect();
    let own: FxHashMap<_, _> = diagnostics.iter().enumerate().map(|(at, it)| ((it.range, it.code), at)).collect();
    for (mut diagnostic, caller, home, range) in in_calls {
        let offset = if home == caller.summary.home { Some(caller.offset) } else { homes.get(&home).copied() };
        let inside = offset.map(|offset| range + offset);
        match inside.map(|inside| (inside, own.get(&(inside, diagnostic.code)))) {
            Some((_, Some(&at))) if diagnostic.severity == Severity::Error => {
                diagnostics[at].severity = Severity::Error
            }
            Some((_, Some(_))) => {}
            Some((inside, None)) if home == caller.summary.home => {
                diagnostics.push(Diagnostic { range: inside, labels: Vec::new(), ..diagnostic })
            }
            _ => {
                let callee = Some(&text[diagnostic.range]).filter(|it| it.len() <= 40 && !it.contains('\n'));
                let call = callee.map_or("this call".into(), |callee| format!("this call of `{callee}`"));
                diagnostic.message = format!("in {call}, {}", diagnostic.message);
                diagnostic.labels.extend(inside.map(|range| Label { range, message: "it happens here".into() }));
                diagnostics.push(diagnostic);
            }
        }
    }
}

fn unused_names(statements: &[Statement], diagnostics: &mut Vec<Diagnostic>) {
    let summaries = || statements.iter().map(|it| &it.summary);
    // A file that shows nothing is there to be loaded, and its public names are what it is for.
    let is_module = summaries().all(|it| it.expression.assignment.is_some() && (!it.has_quad || it.has_dfns));
    let mut seen: FxHashSet<&str> = summaries().flat_map(|it| &it.reads).map(|name| &**name).collect();
    // A name that a misspelling was meant to be is already part of that finding.
    let meant: Vec<_> =
        diagnostics.iter().flat_map(|it| &it.fixes).flat_map(|it| &it.edits).map(|it| it.text.clone()).collect();
    seen.extend(meant.iter().map(String::as_str));
    for statement in statements {
        for (name, range) in &statement.summary.assigns {
            let is_meant_for_use =
                if is_module { name.starts_with('_') && &**name != "_" } else { !name.starts_with('_') };
            if is_meant_for_use && seen.insert(name) {
                diagnostics.push(lint::unused_name(name, *range + statement.offset));
            }
        }
    }
}

/// What starts a comment that silences warnings, after the `⍝`.
const ALLOW: &str = "allow:";

/// A comment covers its own line, or the next line of code if it stands alone.
fn silence(text: &str, analysis: &Analysis, diagnostics: &mut Vec<Diagnostic>) {
    let (mut line_start, mut has_code, mut codes) = (TextSize::new(0), false, Vec::new());
    let mut allowed: Vec<(TextRange, Vec<&str>)> = Vec::new();
    for token in burin_syntax_bpl::tokens(text, analysis.options) {
        match token.kind {
            SyntaxKind::Comment => {
                let list =
                    text[token.range].split_once(char::is_whitespace).and_then(|it| it.1.trim().strip_prefix(ALLOW));
                codes.extend(list.into_iter().flat_map(|list| list.split([' ', ','])));
            }
            SyntaxKind::Newline if has_code => {
                allowed.push((TextRange::new(line_start, token.range.end()), std::mem::take(&mut codes)));
                (line_start, has_code) = (token.range.end(), false);
            }
            kind => has_code |= !kind.is_trivia(),
        }
    }
    allowed.push((TextRange::new(line_start, TextSize::of(text)), codes));
    diagnostics.retain(|it| {
        let line = allowed.get(allowed.partition_point(|(line, _)| line.end() <= it.range.start()));
        it.severity == Severity::Error || !line.is_some_and(|(_, codes)| codes.contains(&it.code))
    });
}
