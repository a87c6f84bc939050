//! Compiles the generated parser, loads it as tree-sitter's own tools do, and holds it against Burin's parser.

use std::fs;
use std::ops::Range;
use std::path::Path;

use burin_glyphs::{Language, MANIFEST, bee, bpl};
use burin_syntax_bpl::{Options, SyntaxKind, parse};
use tempfile::TempDir;
use tree_sitter::{Node, Parser, Query};
use tree_sitter_loader::Loader;

#[test]
fn it_agrees_with_the_parser_on_the_projects_programs() {
    let folder = tempfile::tempdir().unwrap();
    let mut parser = parser(&folder, "bpl");
    assert!(compare(&mut parser, include_str!("../awkward.bpl")), "awkward.bpl must parse");
    let compared = programs(&bpl::LANGUAGE).iter().filter(|program| compare(&mut parser, program)).count();
    assert!(compared > 500, "only {compared} programs were compared");
}

#[test]
fn it_cuts_bee_into_the_same_tokens_as_the_lexer() {
    use burin_syntax_bee::{Mode, SyntaxKind, outline};
    let folder = tempfile::tempdir().unwrap();
    let mut parser = parser(&folder, "bee");
    let mut programs = programs(&bee::LANGUAGE);
    programs.retain(|it| outline(it, Mode::Script).mistakes.is_empty());
    assert!(programs.len() > 300, "only {} programs parse", programs.len());
    for text in programs.iter().map(String::as_str).chain([include_str!("../awkward.bee")]) {
        let (tree, mut found) = (parser.parse(text, None).unwrap(), Vec::new());
        tokens(tree.root_node(), &mut found);
        let lexed = burin_syntax_bee::tokens(text).into_iter().filter(|it| it.kind != SyntaxKind::Whitespace);
        let expected = lexed.map(|it| (it.kind.is_keyword(), text[it.range].trim_end()));
        let found = found.into_iter().map(|(kind, at)| (kind == "keyword", text[at].trim_end()));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected), "in {text}");
    }
}

fn parser(folder: &TempDir, name: &str) -> Parser {
    for file in burin_grammars::tree_sitter::generate(&MANIFEST).unwrap() {
        let path = folder.path().join(file.path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file.contents).unwrap();
    }
    let grammar = folder.path().join(name);
    let mut loader = Loader::with_parser_lib_path(folder.path().into());
    let (language, _) = loader.languages_at_path(&grammar).unwrap().remove(0);
    for query in ["queries/highlights.scm", "queries/folds.scm"] {
        assert!(Query::new(&language, &fs::read_to_string(grammar.join(query)).unwrap()).unwrap().pattern_count() > 0);
    }
    let mut parser = Parser::new();
    parser.set_language(&language).unwrap();
    parser
}

/// Every file in a language, and every input in a transcript or on a help page.
fn programs(language: &Language) -> Vec<String> {
    let mut texts: Vec<_> = language.meanings.iter().flat_map(|it| it.examples()).map(String::from).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    ["benches", "examples", "tests"].iter().for_each(|folder| read_all(&root.join(folder), language, &mut texts));
    let inputs = texts.iter().flat_map(|it| it.lines()).filter_map(|it| it.strip_prefix("      "));
    inputs.map(String::from).chain(texts.iter().cloned()).collect()
}

fn read_all(path: &Path, language: &Language, texts: &mut Vec<String>) {
    if path.extension().is_some_and(|it| it == language.extension) {
        texts.extend(fs::read_to_string(path));
    }
    fs::read_dir(path).into_iter().flatten().for_each(|entry| read_all(&entry.unwrap().path(), language, texts));
}

/// Gives false for text that isn't a program, where the two may recover differently.
fn compare(parser: &mut Parser, text: &str) -> bool {
    let parsed = parse(text, Options { file: true, ..Options::default() });
    if !parsed.errors.is_empty() {
        return false;
    }
    let mut expected = Vec::<(&str, Range<usize>)>::new();
    for token in parsed.syntax().descendants_with_tokens().filter_map(|it| it.into_token()) {
        let range = Range::<usize>::from(token.text_range());
        match (node_kind(token.kind()), expected.last_mut()) {
            (None, _) => {}
            // Whether the `ᵣ` of `1ᵣx` is a joiner depends on what follows it, which a grammar's token can't see.
            (_, Some(("number", last))) if token.text() == "ᵣ" && last.end == range.start => last.end = range.end,
            (Some(kind), _) => expected.push((kind, range)),
        }
    }
    let tree = parser.parse(text, None).unwrap();
    assert!(!tree.root_node().has_error(), "an error node in {text}");
    let mut found = Vec::new();
    tokens(tree.root_node(), &mut found);
    let [found, expected] =
        [found, expected].map(|all| Vec::from_iter(all.into_iter().map(|(kind, at)| (kind, &text[at]))));
    assert_eq!(found, expected, "in {text}");
    true
}

fn tokens<'a>(node: Node<'a>, found: &mut Vec<(&'a str, Range<usize>)>) {
    let kind = match node.kind() {
        "source_file" | "dfn" | "list" | "grouping" | "array" | "braces" => {
            return node.children(&mut node.walk()).for_each(|child| tokens(child, found));
        }
        _ if !node.is_named() => "bracket",
        "shebang" => "comment",
        "character" => "string",
        "script" => "mark",
        "guard" => "punctuation",
        kind => kind,
    };
    found.push((kind, node.byte_range()));
}

fn node_kind(kind: SyntaxKind) -> Option<&'static str> {
    use SyntaxKind::*;
    Some(match kind {
        Whitespace | Newline => return None,
        Comment => "comment",
        Number | Zilde => "number",
        Character | String => "string",
        Constant => "constant",
        Name => "name",
        FieldName => "field",
        SystemName => "system_name",
        Argument | CaughtError => "argument",
        Primitive => "function",
        MonadicOperator => "monadic_operator",
        DyadicOperator | Dot => "dyadic_operator",
        Superscript | Subscript | TransposeMark | UnitMark | ConversionMark | Joiner => "mark",
        _ if kind.is_opener() || kind.is_closer() => "bracket",
        _ => "punctuation",
    })
}
