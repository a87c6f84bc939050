//! Completes names, fields, system functions and their options.
//!
//! Code that is being typed rarely parses, so the tokens before the cursor decide what is wanted.

use burin_analysis_bpl::step::Op;
use burin_analysis_bpl::{Access, Analysis, Fact, analyse, occurrences};
use burin_glyphs::Meaning;
use burin_glyphs::bpl::System;
use burin_ide_core::{Completion, Database, Edit, FilePosition, Role, TextRange, TextSize, fit};
use burin_syntax_bpl::{SyntaxKind, Token, is_name_character, token};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Tree, describe, role, tokens};

/// The editor asks again after each key, so a longer list would only cost time.
const MOST: usize = 200;

pub fn completions(db: &Database, at: FilePosition) -> Vec<Completion> {
    use SyntaxKind::*;
    let (analysis, text) = (analyse(db, at.file), at.file.text(db));
    let earlier = &analysis.statements[..analysis.statements.partition_point(|it| it.offset <= at.offset)];
    let start = earlier.last().map_or(TextSize::new(0), |it| it.offset);
    let before = tokens(&text[TextRange::new(start, at.offset)], start, analysis.options);
    let cx = Context { db, at, analysis, text };
    let nothing = TextRange::empty(at.offset);
    let Some((last, rest)) = before.split_last() else { return cx.ranked(nothing, cx.names()) };
    let first = token::first_glyph(&text[last.range]);
    let after_first = TextRange::new(last.range.start() + TextSize::of(cx.first_character(last.range)), at.offset);
    match (last.kind, first) {
        (SystemName | Invalid, '•') => cx.system_functions(last.range, after_first),
        (Invalid, '"') => cx.ranked(after_first, cx.options(rest, false)),
        (DyadicOperator, '.') => cx.ranked(nothing, cx.fields(last.range.start())),
        (FieldName, _) => cx.ranked(last.range, cx.fields(last.range.start() - TextSize::of('.'))),
        (Name | Invalid, _) if is_name_character(first) => {
            cx.ranked(last.range, [cx.options(rest, true), cx.names()].concat())
        }
        (Comment | String | Character | Number | Constant | Invalid, _) => Vec::new(),
        _ => cx.ranked(nothing, [cx.options(&before, true), cx.names()].concat()),
    }
}

struct Context<'a> {
    db: &'a Database,
    at: FilePosition,
    analysis: &'a Analysis,
    text: &'a str,
}

#[derive(Clone)]
struct Candidate {
    name: String,
    /// What goes into the text, if that isn't the name.
    written: Option<String>,
    fact: Fact,
    is_key: bool,
}

impl Context<'_> {
    /// The candidates that fit what has been typed. Among equals, the earlier comes first.
    fn ranked(&self, typed: TextRange, candidates: Vec<Candidate>) -> Vec<Completion> {
        let fitting = candidates.into_iter().filter_map(|it| Some((fit(&self.text[typed], &it.name)?, it)));
        let mut fitting: Vec<_> = fitting.collect();
        fitting.sort_by_key(|(fit, _)| *fit);
        let mut seen = FxHashSet::default();
        let distinct = fitting.into_iter().map(|(_, it)| it).filter(|it| seen.insert((it.name.clone(), it.is_key)));
        let completion = |Candidate { name, written, fact, is_key }| Completion {
            role: if is_key && role(&fact) == Role::Value { Role::Field } else { role(&fact) },
            detail: describe(&fact),
            documentation: None,
            edit: Edit { range: typed, text: written.unwrap_or_else(|| name.clone()) },
            label: name,
        };
        distinct.take(MOST).map(completion).collect()
    }

    /// The names that can be read here: the keys of any scope, then locals, then those of the top level, nearest first.
    fn names(&self) -> Vec<Candidate> {
        let FilePosition { file, offset } = self.at;
        let trees: Vec<_> = self.analysis.statement_at(offset).into_iter().flat_map(Tree::all).collect();
        let scopes = trees.iter().flat_map(|tree| {
            tree.values().filter_map(move |it| match *tree.op(it) {
                Op::Scope { record, .. } if tree.absolute(tree.steps[it].range).contains(offset) => {
                    Some(tree.fact(record))
                }
                _ => None,
            })
        });
        let mut candidates: Vec<_> = scopes.flat_map(keys).filter(|it| burin_syntax_bpl::is_name(&it.name)).collect();
        let locals: FxHashMap<_, _> = trees.iter().flat_map(Tree::named).map(|it| (it.range, it.fact)).collect();
        let top_level: FxHashMap<_, _> = self.analysis.names().collect();
        let mut definitions: Vec<_> =
            occurrences(self.db, file).iter().filter(|it| it.access == Access::Define).collect();
        definitions
            .retain(|it| it.symbol.scope.is_none_or(|it| it.contains_inclusive(offset)) && it.range.end() != offset);
        definitions.sort_by_key(|it| (it.symbol.scope.is_none(), u32::from(it.range.start()).abs_diff(offset.into())));
        candidates.extend(definitions.into_iter().map(|it| {
            let name = &it.symbol.name;
            let fact = if it.symbol.scope.is_none() { top_level.get(name).copied() } else { locals.get(&it.range) };
            Candidate { name: name.to_string(), written: None, fact: fact.cloned().unwrap_or_default(), is_key: false }
        }));
        candidates
    }

    /// The keys of the value that ends at a dot.
    fn fields(&self, dot: TextSize) -> Vec<Candidate> {
        let Some(tree) = Tree::at(self.db, FilePosition { offset: dot, ..self.at }) else { return Vec::new() };
        let is_before_dot =
            |end: TextSize| end <= dot && self.text[TextRange::new(end, dot)].chars().all(|it| it == ')');
        let mut values = tree.values().filter(|&it| is_before_dot(tree.extent(it).end()));
        // A dot takes one token, which is the last value inside it if it is in parentheses.
        let record = if self.text[..dot.into()].ends_with(')') { values.next_back() } else { values.next() };
        let is_field = |it: &Candidate| {
            matches!(
                burin_syntax_bpl::tokens(&format!(".{}", it.name), self.analysis.options)[..],
                [_, Token { kind: SyntaxKind::FieldName, .. }]
            )
        };
        record.into_iter().flat_map(|it| keys(tree.fact(it))).filter(is_field).collect()
    }

    fn system_functions(&self, whole: TextRange, typed: TextRange) -> Vec<Completion> {
        const BY_SEARCH_WORD: u8 = u8::MAX;
        let typed = &self.text[typed];
        let by_word = |it: &Meaning| it.search.iter().any(|word| fit(typed, word) == Some(0)).then_some(BY_SEARCH_WORD);
        let records = System::ALL.into_iter().map(System::record);
        let mut found: Vec<_> =
            records.filter_map(|it| Some((fit(typed, it.name).or_else(|| by_word(it))?, it))).collect();
        found.sort_by_key(|(fit, _)| *fit);
        let completion = |(_, meaning): (u8, &Meaning)| Completion {
            label: meaning.spelling.into(),
            role: Role::Function,
            detail: Some(meaning.title()),
            documentation: Some(meaning.summary().into()),
            edit: Edit { range: whole, text: meaning.spelling.into() },
        };
        found.into_iter().map(completion).collect()
    }

    /// The options of a system function, if a key of its record could follow these tokens.
    fn options(&self, before: &[Token], needs_quotes: bool) -> Vec<Candidate> {
        let starts_item =
            |it: &Token| it.kind.is_trivia() || matches!(it.kind, SyntaxKind::LeftBracket | SyntaxKind::Semicolon);
        let function = before.last().filter(|it| starts_item(it)).and_then(|_| self.record_taker(before));
        let option = |name: &&str| Candidate {
            name: name.to_string(),
            written: needs_quotes.then(|| format!("\"{name}\":")),
            fact: Fact::default(),
            is_key: true,
        };
        function.into_iter().flat_map(|it| it.options).map(option).collect()
    }

    /// The system function beside the brackets that the cursor is in. Options go on its left, if it has a left.
    fn record_taker(&self, before: &[Token]) -> Option<&'static Meaning> {
        let opener = unmatched(before.iter().rev(), SyntaxKind::is_closer, SyntaxKind::is_opener);
        let opener = opener.filter(|it| it.kind == SyntaxKind::LeftBracket)?.range;
        let system = |token: Option<&Token>| {
            let name = token::system_name(&self.text[token.filter(|it| it.kind == SyntaxKind::SystemName)?.range]);
            Some(System::from_name(name)?.record())
        };
        let on_left = system(before.iter().rfind(|it| it.range.end() <= opener.start() && !it.kind.is_trivia()));
        on_left.filter(|it| it.dyad.is_none()).or_else(|| {
            let rest = TextRange::new(opener.end(), self.analysis.statement_at(opener.start())?.range().end());
            let after = tokens(&self.text[rest], rest.start(), self.analysis.options);
            let mut after = after.iter();
            unmatched(after.by_ref(), SyntaxKind::is_opener, SyntaxKind::is_closer)?;
            system(after.find(|it| !it.kind.is_trivia()))
        })
    }

    fn first_character(&self, range: TextRange) -> char {
        self.text[range].chars().next().expect("a token isn't empty")
    }
}

fn keys(record: &Fact) -> Vec<Candidate> {
    let candidate = |key: &str| Candidate {
        name: key.into(),
        written: None,
        fact: record.field(key).unwrap_or_default(),
        is_key: true,
    };
    record.keys().iter().map(|key| candidate(key)).collect()
}

/// The first bracket that leaves the group in which the tokens start.
fn unmatched<'a>(
    mut tokens: impl Iterator<Item = &'a Token>,
    enters: fn(SyntaxKind) -> bool,
    leaves: fn(SyntaxKind) -> bool,
) -> Option<&'a Token> {
    let mut depth = 0;
    tokens.find(|it| {
        depth += i32::from(enters(it.kind)) - i32::from(leaves(it.kind));
        depth < 0
    })
}
