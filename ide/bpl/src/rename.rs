//! Renames a name everywhere, or refuses if that could change what any name means or how any text is split up.

use burin_analysis_bpl::hir::{Literal, Variable};
use burin_analysis_bpl::step::{Op, Selector};
use burin_analysis_bpl::{Access, Form, Occurrence, Symbol, analyse, occurrences};
use burin_glyphs::Effect;
use burin_glyphs::bpl::System;
use burin_ide_core::{Change, Database, Edit, File, FilePosition, FileRange, Refusal, TextRange, TextSize, Workspace};
use burin_syntax_bpl::{SyntaxKind, Token};

use crate::meaning;
use crate::navigation::{Family, hides, occurrence_at, occurrences_in, writes};
use crate::tree::Tree;

pub fn rename(db: &Database, at: FilePosition, new: &str, workspace: Workspace) -> Result<Change, Refusal> {
    let root = &occurrence_at(db, at).ok_or("there is no name here to rename")?.symbol;
    let old = &*root.name;
    if !writes(db, root).any(|it| it.access == Access::Define) {
        return Err(format!("`{old}` isn't defined, so it can't be renamed").into());
    }
    if !burin_syntax_bpl::is_name(new) {
        let hint = if new.contains(|it: char| it.is_ascii_digit()) { ": a digit needs a `_` before it" } else { "" };
        return Err(format!("`{new}` isn't one name{hint}").into());
    }
    if new == old {
        return Ok(Change::new());
    }
    let renaming = Renaming { db, root, old, new, family: Family::new(db, root, at.file, workspace) };
    let mut change = Change::new();
    for &file in &renaming.family.files {
        let own: Vec<_> = renaming.family.occurrences.iter().filter(|it| it.0 == file).map(|it| it.1).collect();
        let edits = renaming.edits(file, &own);
        let problem = renaming.capture(file, &own).or_else(|| renaming.hidden_use(file, &own));
        if let Some((range, reason)) = problem.or_else(|| renaming.misreading(file, &edits)) {
            return Err(Refusal { reason, place: Some(FileRange { file, range }) });
        }
        change.extend((!edits.is_empty()).then_some((file, edits)));
    }
    Ok(change)
}

struct Renaming<'a> {
    db: &'a Database,
    root: &'a Symbol,
    old: &'a str,
    new: &'a str,
    family: Family<'a>,
}

/// Where and why a renaming would go wrong.
type Problem = Option<(TextRange, String)>;

impl Renaming<'_> {
    /// Each edit ends with the new name.
    fn edits(&self, file: File, own: &[&Occurrence]) -> Vec<Edit> {
        let Self { old, new, .. } = self;
        let edit = |same: &[&Occurrence]| match *same {
            // The key keeps its spelling, unless it is being renamed too.
            [&Occurrence { form: Form::Shorthand, range, access, .. }] => {
                let text = if access == Access::Read { format!("\"{old}\":{new}") } else { format!("{old}:{new}") };
                Edit { range: with_colon(file.text(self.db), range), text }
            }
            _ => Edit { range: same[0].range, text: new.to_string() },
        };
        own.chunk_by(|a, b| a.range == b.range).map(edit).collect()
    }

    /// Whether the renamed name and one that is already spelled so would be taken for each other.
    fn capture(&self, file: File, own: &[&Occurrence]) -> Problem {
        let Self { db, new, .. } = *self;
        if new.starts_with('_')
            && let Some(import) = own.iter().find(|it| it.symbol.file != file)
        {
            return Some((import.range, format!("`{new}` would be private to its module, but is used")));
        }
        let others = occurrences(db, file).iter().filter(|it| &*it.symbol.name == new && it.symbol.file == file);
        let clashes = |other: &&Occurrence| {
            own.iter()
                .any(|it| hides(&it.symbol, &other.symbol, other.range) || hides(&other.symbol, &it.symbol, it.range))
        };
        others
            .into_iter()
            .find(clashes)
            .map(|other| (other.range, format!("`{new}` would be confused with another `{new}`")))
    }

    /// Whether either name is reached in a way that isn't an occurrence of it.
    fn hidden_use(&self, file: File, own: &[&Occurrence]) -> Problem {
        let Self { db, root, old, new, .. } = *self;
        let analysis = analyse(db, file);
        let loads_root = analysis.loads.iter().any(|it| it.file == root.file) && root.scope.is_none();
        let is_visible = |range| own.iter().any(|it| it.symbol.scope.is_none_or(|scope| scope.contains_range(range)));
        let problem = |tree: &Tree, at: usize| {
            let range = tree.absolute(tree.steps[at].range);
            let problem = match tree.op(at) {
                Op::Scope { record, .. } => {
                    let (record, inside) = (tree.fact(*record), occurrences_in(db, file, range));
                    let is_renamed = record.subject().is_some_and(|it| it.module == Some(root.file));
                    let is_captured = |it: &Occurrence| match self.family.symbols.contains(&it.symbol) {
                        true => record.field(new).is_some(),
                        false => is_renamed && &*it.symbol.name == new,
                    };
                    inside.iter().any(is_captured).then(|| format!("`{new}` would be confused with a key of the scope"))
                }
                Op::Peek { variable: Variable::Name(name), .. } if &**name == new && is_visible(range) => {
                    tree.text(range).starts_with('.').then(|| format!("`.{new}` could become an inner product"))
                }
                Op::Select { from, selector: Selector::Field(name) } if &**name == old && loads_root => {
                    tree.fact(*from).keys().is_empty().then(|| format!("`.{old}` may or may not be this name"))
                }
                Op::Call { left: Some(left), right, .. }
                    if *tree.op(*left) == Op::Literal(Literal::String(old.into())) =>
                {
                    let module = tree.fact(*right).subject().and_then(|it| it.module);
                    (module == Some(root.file)).then(|| format!("`{old}` is picked by its text"))
                }
                _ => None,
            };
            problem.map(|it| (range, it))
        };
        let mut trees = analysis.statements.iter().flat_map(Tree::all);
        let in_steps = trees.find_map(|tree| (0..tree.steps.len()).find_map(|at| problem(&tree, at)));
        let in_text = |name| {
            quotations(db, file, name)
                .find(|&it| is_visible(it))
                .map(|it| (it, format!("`{name}` is in text that is run")))
        };
        in_steps.or_else(|| [old, new].into_iter().find_map(in_text))
    }

    /// Whether the new name would merge with the text beside it, as `p_1` does with the `4` in `n4`.
    fn misreading(&self, file: File, edits: &[Edit]) -> Problem {
        let text = Edit::apply(file.text(self.db), edits);
        let tokens = burin_syntax_bpl::tokens(&text, analyse(self.db, file).options);
        let (mut added, mut removed) = (TextSize::new(0), TextSize::new(0));
        let is_misread = |edit: &&Edit| {
            (added, removed) = (added + TextSize::of(&*edit.text), removed + edit.range.len());
            let name =
                TextRange::at(edit.range.end() + added - removed - TextSize::of(self.new), TextSize::of(self.new));
            match tokens[tokens.partition_point(|it| it.range.end() <= name.start())] {
                Token { kind: SyntaxKind::Name | SyntaxKind::FieldName, range } => range != name,
                Token { kind, .. } => kind != SyntaxKind::String,
            }
        };
        edits.iter().find(is_misread).map(|edit| (edit.range, format!("`{}` wouldn't be read as one name", self.new)))
    }
}

/// The name of a shorthand, and the `:` after it.
pub fn with_colon(text: &str, name: TextRange) -> TextRange {
    let mut rest = text[name.end().into()..].trim_start().chars();
    rest.next();
    TextRange::new(name.start(), TextSize::of(text) - TextSize::of(rest.as_str()))
}

/// The strings that mention a name, in a file that can run text or look up names by it.
pub fn quotations<'a>(db: &'a Database, file: File, name: &'a str) -> impl Iterator<Item = TextRange> {
    let analysis = analyse(db, file);
    let steps = || {
        analysis
            .statements
            .iter()
            .flat_map(|it| it.readings().flat_map(|it| &it.bound.steps).map(move |step| (it, step)))
    };
    let reads_text = steps().any(|(_, step)| reads_text(&step.op));
    let mentions =
        move |text: &str| burin_syntax_bpl::tokens(text, analysis.options).iter().any(|it| &text[it.range] == name);
    let quotes = move |literal: &Literal| match literal {
        Literal::String(text) => mentions(text),
        Literal::Vector(items) => items.iter().any(|it| matches!(it, Literal::String(text) if mentions(text))),
        _ => false,
    };
    let found =
        steps().filter(move |(_, step)| reads_text && matches!(&step.op, Op::Literal(literal) if quotes(literal)));
    found.map(|(statement, step)| step.range + statement.offset)
}

/// Whether a step can reach the names around it by their spelling.
pub fn reads_text(op: &Op) -> bool {
    let is_reflective = |effect: &Effect| matches!(effect, Effect::Execute | Effect::Session);
    !matches!(op, Op::System(System::Load | System::Prefs))
        && meaning::of_step(op).is_some_and(|it| it.effects.iter().any(is_reflective))
}
