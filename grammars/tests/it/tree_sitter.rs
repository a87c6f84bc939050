//! Compiles the generated parser, loads it as tree-sitter's own tools do, and holds it against Burin's parser.

use std::fs;
use std::ops::Range;
use std::path::Path;

use burin_glyphs::{MANIFEST, bpl};
use burin_syntax_bpl::{Options, SyntaxKind, parse};
use tree_sitter::{Node, Parser, Query};
use tree_sitter_loader::Loader;

#[test]
fn it_agrees_with_the_parser_on_the_projects_programs() {
    let folder = tempfile::tempdir().unwrap();
    for file in burin_grammars::tree_sitter::generate(&MANIFEST).unwrap() {
        let path = folder.path().join(file.path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file.contents).unwrap();
    }
    let grammar = folder.path().join("bpl");
    let mut loader = Loader::with_parser_lib_path(folder.path().into());
    let (language, _) = loader.languages_at_path(&grammar).unwrap().remove(0);
    for query in ["queries/highlights.scm", "queries/folds.scm"] {
        assert!(Query::new(&language, &fs::read_to_string(grammar.join(query)).unwrap()).unwrap().pattern_count() > 0);
    }
    let mut parser = Parser::new();
    parser.set_language(&language).unwrap();

    assert!(compare(&mut parser, include_str!("../awkward.bpl")), "awkward.bpl must parse");
    let compared = programs().iter().filter(|program| compare(&mut parser, program)).count();
    assert!(compared > 500, "only {compared} programs were compared");
}

/// Every `.bpl` file, and every input in a transcript or on a help page.
fn programs() -> Vec<String> {
    let mut texts: Vec<_> = bpl::LANGUAGE.meanings.iter().flat_map(|it| it.examples()).map(String::from).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    ["benches", "examples", "tests"].iter().for_each(|folder| read_all(&root.join(folder), &mut texts));
    let inputs = texts.iter().flat_map(|it| it.lines()).filter_map(|it| it.strip_prefix("      "));
    inputs.map(String::from).chain(texts.iter().cloned()).collect()
}

fn read_all(path: &Path, texts: &mut Vec<String>) {
    if path.extension().is_some_and(|it| it == "bpl") {
        texts.extend(fs::read_to_string(path));
    }
    fs::read_dir(path).into_iter().flatten().for_each(|entry| read_all(&entry.unwrap().path(), texts));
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
        "source_file" | "dfn" | "list" | "grouping" => {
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
