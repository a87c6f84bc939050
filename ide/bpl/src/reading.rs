//! Helps a learner to read code: the name of each glyph, and a statement as a tree.

use burin_analysis_bpl::analyse;
use burin_analysis_bpl::step::{Op, Value};
use burin_glyphs::bpl::LANGUAGE;
use burin_ide_core::{Database, FilePosition, FileRange, GlyphName, Node, Role, TextRange};
use burin_syntax_bpl::{SyntaxKind, Token, token};
use rustc_hash::FxHashMap;

use crate::meaning;
use crate::tree::{Tree, Valence, role, tokens};

/// A part that is nested more deeply is given whole, as a leaf.
const DEEPEST: usize = 64;

pub fn glyph_names(db: &Database, at: FileRange) -> Vec<GlyphName> {
    let analysis = analyse(db, at.file);
    let mut names = Vec::new();
    for statement in analysis.statements.iter().filter(|it| it.range().intersect(at.range).is_some()) {
        let mut valences = FxHashMap::default();
        for tree in Tree::all(statement) {
            let glyphs = tree.values().filter(|&it| meaning::of_step(tree.op(it)).is_some());
            valences.extend(glyphs.filter_map(|it| Some((tree.extent(it), tree.valence(it)?))));
        }
        let named = |token: Token| {
            let text = &statement.text()[token.range - statement.offset];
            Some(GlyphName { range: token.range, name: name(token.kind, text, valences.get(&token.range).copied())? })
        };
        let tokens = tokens(statement.text(), statement.offset, analysis.options);
        names.extend(tokens.into_iter().filter(|it| at.range.contains_range(it.range)).filter_map(named));
    }
    names
}

/// Names, literals and brackets speak for themselves.
fn name(kind: SyntaxKind, text: &str, valence: Option<Valence>) -> Option<String> {
    use SyntaxKind::*;
    let glyph = token::first_glyph(text);
    let record = match kind {
        Superscript if text != "²" && text != "⁻¹" => return Some("power".into()),
        Primitive | MonadicOperator | DyadicOperator | Argument | Zilde | Quad | Arrow | Diamond | Question
        | DoubleColon | Superscript | Subscript | TransposeMark | UnitMark | ConversionMark | Joiner => {
            LANGUAGE.by_spelling(text).or_else(|| LANGUAGE.by_spelling(&glyph.to_string()))?
        }
        _ => return None,
    };
    let used = valence.and_then(|it| meaning::name(record, it));
    Some(used.unwrap_or_else(|| record.roles().join(" / ").replace('-', " ")))
}

pub fn tree(db: &Database, at: FilePosition) -> Option<Node> {
    let tree = Tree::at(db, at)?;
    let names = glyph_names(db, FileRange { file: at.file, range: tree.range() });
    let result = tree.reading.bound.result?;
    Some(Reader { tree, names }.node(result, 0))
}

struct Reader<'a> {
    tree: Tree<'a>,
    names: Vec<GlyphName>,
}

impl Reader<'_> {
    fn node(&self, value: Value, depth: usize) -> Node {
        let (tree, leaf) = (&self.tree, self.leaf(value));
        let joined = |name: &str| Node { label: String::new(), name: Some(name.into()), ..leaf.clone() };
        let (node, children) = match *tree.op(value) {
            _ if depth == DEEPEST => return leaf,
            Op::AsFunction(array) => return self.node(array, depth + 1),
            Op::Call { left, function, right } if self.has_train(function) => {
                (joined("call"), left.into_iter().chain([function, right]).collect())
            }
            Op::Call { left, function, right } => {
                let node = Node { range: leaf.range, shape: leaf.shape, ..self.leaf(function) };
                (node, left.into_iter().chain([right]).collect())
            }
            Op::Fork { left, middle, right } => (joined("fork"), vec![left, middle, right]),
            Op::Atop { outer, inner } => (joined("atop"), vec![outer, inner]),
            Op::BindLeft { left, function } => (joined("bind"), vec![left, function]),
            Op::Derive { left, operator } if self.has_train(value) => {
                let (operator, right) = match *tree.op(operator) {
                    Op::Supply { operator, right } => (operator, Some(right)),
                    _ => (operator, None),
                };
                (Node { range: leaf.range, ..self.leaf(operator) }, [left].into_iter().chain(right).collect())
            }
            Op::Strand(_) | Op::List(_) => (joined("list"), tree.op(value).operands()),
            Op::Cells(_) => (joined("rows"), tree.op(value).operands()),
            Op::Assign { value: given, .. }
            | Op::Modify { value: Some(given), .. }
            | Op::AttachRule { value: given, .. }
            | Op::Output(given) => {
                let target = TextRange::new(leaf.range.start(), tree.enclosed(given).start().max(leaf.range.start()));
                let label = tree.text(target).trim_end_matches(['(', ' ']).into();
                (Node { label, name: self.words(target), role: Role::Keyword, ..leaf }, vec![given])
            }
            Op::Mark { subject: from, .. } | Op::Select { from, .. } if self.has_call(from) => {
                let mark = TextRange::new(tree.enclosed(from).end().min(leaf.range.end()), leaf.range.end());
                (Node { label: tree.text(mark).into(), name: self.words(mark), ..leaf }, vec![from])
            }
            _ => return leaf,
        };
        let mut children: Vec<_> = children.into_iter().map(|it| self.node(it, depth + 1)).collect();
        children.sort_by_key(|it| it.range.start());
        Node { children, ..node }
    }

    fn leaf(&self, value: Value) -> Node {
        let (tree, range) = (&self.tree, self.tree.extent(value));
        let label = tree.source(value);
        let role = match tree.op(value) {
            Op::Literal(_) if label.starts_with(['"', '\'']) => Role::String,
            Op::Literal(_) => Role::Number,
            _ => role(tree.fact(value)),
        };
        let has_dfn = tree.subtree(value).into_iter().any(|it| matches!(tree.op(it), Op::Dfn(_)));
        let name = if matches!(tree.op(value), Op::Dfn(_)) { Some("dfn".into()) } else { None };
        let name = name.or_else(|| self.words(range).filter(|_| !has_dfn));
        Node { label: label.into(), name, role, range, shape: tree.fact(value).shape_text(), children: Vec::new() }
    }

    fn words(&self, range: TextRange) -> Option<String> {
        let first = self.names.partition_point(|it| it.range.start() < range.start());
        let inside = self.names[first..].iter().take_while(|it| it.range.end() <= range.end());
        let words: Vec<_> = inside.map(|it| it.name.as_str()).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    fn has_train(&self, function: Value) -> bool {
        let is_train = |it| matches!(self.tree.op(it), Op::Fork { .. } | Op::Atop { .. } | Op::BindLeft { .. });
        self.tree.subtree(function).into_iter().any(is_train)
    }

    fn has_call(&self, value: Value) -> bool {
        self.tree.subtree(value).into_iter().any(|it| matches!(self.tree.op(it), Op::Call { .. }))
    }
}
