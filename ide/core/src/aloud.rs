//! Code read out in words, from any language's names for its glyphs and its trees of statements.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::{Database, File, FilePosition, FileRange, GlyphName, Language, Node, Role, TextRange, TextSize};

/// The most characters to read. Finding every statement inside a text takes time that grows with its square.
pub const MAX_LENGTH: usize = 500;

/// Functions written inside one another are read by their grouping to this depth, and below it glyph by glyph.
const MAX_DEPTH: usize = 4;

/// A column of an outline is padded to at most this width.
const MAX_PADDING: usize = 40;

pub struct Reader<'a> {
    language: &'a dyn Language,
    db: &'a Database,
    file: File,
    text: &'a str,
    names: Vec<GlyphName>,
}

impl<'a> Reader<'a> {
    pub fn new(language: &'a dyn Language, db: &'a Database, file: File) -> Self {
        let text = file.text(db);
        let names = language.glyph_names(db, FileRange { file, range: TextRange::up_to(TextSize::of(text)) });
        Self { language, db, file, text, names }
    }

    /// The whole text, with parentheses where it groups.
    pub fn sentence(&self) -> String {
        self.spoken(0..self.text.len(), 0)
    }

    /// A function in the text, glyph by glyph.
    pub fn names(&self, range: TextRange) -> String {
        self.spoken(range.into(), MAX_DEPTH + 1)
    }

    /// Each statement as a tree, with a line for each part: its code, its name and any shape that is known.
    pub fn outlines(&self) -> Vec<String> {
        let statements = self.statements(0..self.text.len(), 0).into_iter().filter(|it| !it.children.is_empty());
        let outline = |root: Node| {
            let mut rows = Vec::new();
            self.outline(&root, "", "", &mut rows);
            let width = |column: usize| {
                rows.iter().map(|row| row[column].width()).filter(|&it| it <= MAX_PADDING).max().unwrap_or(0)
            };
            let (code, name) = (width(0), width(1));
            let pad = |text: &str, width: usize| format!("{text}{}", " ".repeat(width.saturating_sub(text.width())));
            let lines = rows.iter().map(|row| format!("{}  {}  {}", pad(&row[0], code), pad(&row[1], name), row[2]));
            lines.map(|line| line.trim_end().to_owned()).collect::<Vec<_>>().join("\n")
        };
        statements.map(outline).collect()
    }

    fn outline(&self, node: &Node, branch: &str, margin: &str, rows: &mut Vec<[String; 3]>) {
        let code = one_line(if node.label.is_empty() { &self.text[node.range] } else { &node.label });
        let name = Some(self.label(node, 0)).filter(|name| *name != code).unwrap_or_default();
        let shape = node.shape.as_ref().map(|shape| format!("shape {shape}")).unwrap_or_default();
        rows.push([format!("{branch}{code}"), name, shape]);
        for (at, child) in node.children.iter().enumerate() {
            let (own, below) = if at + 1 < node.children.len() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
            self.outline(child, &format!("{margin}{own}"), &format!("{margin}{below}"), rows);
        }
    }

    /// The outermost statements in a range. At any depth but 0, the range is part of a statement that doesn't count.
    fn statements(&self, range: Range<usize>, depth: usize) -> Vec<Node> {
        let (mut found, mut next) = (Vec::new(), range.start);
        // Each look costs a whole tree, so inside a statement only the glyphs after a brace are looked at.
        let brace = self.text[range.clone()].find('{').map_or(range.end, |at| range.start + at);
        let is_glyph = |at: usize| at > brace && self.names.iter().any(|it| usize::from(it.range.start()) == at);
        let is_worth_a_look =
            |&at: &usize| if depth == 0 { self.text.is_char_boundary(at) } else { depth <= MAX_DEPTH && is_glyph(at) };
        for at in range.clone().filter(is_worth_a_look) {
            let position = FilePosition { file: self.file, offset: TextSize::new(at as u32) };
            let is_inside = |it: &Node| {
                let own = Range::<usize>::from(it.range);
                own.start >= next && own.end <= range.end && (depth == 0 || own != range)
            };
            if let Some(node) = (at >= next).then(|| self.language.tree(self.db, position)).flatten().filter(is_inside)
            {
                next = node.range.end().into();
                found.push(node);
            }
        }
        found
    }

    /// Some text with its statements read by their grouping, and its other glyphs by their names.
    fn spoken(&self, range: Range<usize>, depth: usize) -> String {
        let statements = self.statements(range.clone(), depth);
        let is_loose = |it: &&GlyphName| {
            range.contains(&it.range.start().into())
                && !statements.iter().any(|node| node.range.contains_range(it.range))
        };
        let glyphs = self.names.iter().filter(is_loose).map(|it| (it.range, it.name.clone()));
        let mut pieces: Vec<_> =
            statements.iter().map(|it| (it.range, self.phrase(it, depth + 1))).chain(glyphs).collect();
        pieces.sort_by_key(|piece| piece.0.start());
        let (mut words, mut at) = (Vec::new(), range.start);
        for (own, said) in &pieces {
            words.extend([&self.text[at..own.start().into()], said]);
            at = own.end().into();
        }
        words.push(&self.text[at..range.end]);
        words.into_iter().map(one_line).filter(|it| !it.is_empty()).fold(String::new(), |before, word| {
            let is_tight =
                before.is_empty() || before.ends_with(['(', '[', '{']) || word.starts_with([')', ']', '}', ';']);
            before + if is_tight { "" } else { " " } + &word
        })
    }

    fn phrase(&self, node: &Node, depth: usize) -> String {
        let part = |child: &Node| match self.phrase(child, depth) {
            words if child.children.is_empty() => words,
            words => format!("({words})"),
        };
        let (own, is_joined) = (self.label(node, depth), node.label.is_empty());
        let is_before = |child: &Node| self.place(node).is_some_and(|own| usize::from(child.range.end()) <= own.start);
        let is_call = |f: &Node, y: &Node| f.role == Role::Function && y.role != Role::Function && own == "call";
        match &node.children[..] {
            [] => own,
            [f, y] if is_call(f, y) => format!("{} of {}", part(f), part(y)),
            [x, f, y] if is_call(f, y) => format!("{} of {} and {}", part(f), part(x), part(y)),
            [only] if is_before(only) => format!("{} {own}", part(only)),
            [only] if node.role == Role::Keyword => format!("{own} {}", part(only)),
            [only] => format!("{own} of {}", part(only)),
            [left, right] if !is_joined => format!("{} {own} {}", part(left), part(right)),
            [rest @ .., last] => {
                format!("{own} of {} and {}", rest.iter().map(part).collect::<Vec<_>>().join(", "), part(last))
            }
        }
    }

    /// A node's own code in words, without its children.
    fn label(&self, node: &Node, depth: usize) -> String {
        match self.place(node) {
            Some(range) => self.spoken(range, depth.max(1)),
            None => node.name.clone().unwrap_or_else(|| node.label.clone()),
        }
    }

    /// Where a node's own code is, which is in one of the gaps between its children.
    fn place(&self, node: &Node) -> Option<Range<usize>> {
        let starts = [node.range.start()].into_iter().chain(node.children.iter().map(|it| it.range.end()));
        let ends = node.children.iter().map(|it| it.range.start()).chain([node.range.end()]);
        let mut gaps = starts.zip(ends).map(|(start, end)| usize::from(start)..usize::from(end));
        let start = gaps.find_map(|gap| Some(gap.start + self.text.get(gap)?.find(&node.label)?))?;
        (!node.label.is_empty()).then(|| start..start + node.label.len())
    }
}

fn one_line(text: &str) -> String {
    text.trim().replace("\r\n", "\n").replace('\n', "; ").replace(char::is_control, " ")
}
