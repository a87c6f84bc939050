//! Asks the language about the notebook, on another thread. It sees the code cells as one file.

use std::collections::{BTreeMap, HashSet};
use std::mem::discriminant;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use burin_cells::CellId;
use burin_eval_core::{stack, words};
use burin_ide_core::{
    Completion, Database, Diagnostic, Edit, File, FilePosition, FileRange, HintKind, Language, Node, Refusal,
    TextRange, TextSize, UNUSED_NAME,
};
use burin_keyboards::Settings;
use burin_languages::{Disk, Hosted};
use burin_syntax_core::range;
use eframe::egui::Context;

use super::marks::{Marks, Problem};

/// A blank line, so that a comment that ends one cell isn't taken to describe the next.
const BETWEEN_CELLS: &str = "\n\n";

const LONGEST_QUOTE: usize = 60;

/// The text of each code cell, in order.
pub type Code = Arc<[(CellId, Arc<str>)]>;

/// Edits to cells, with ranges in each cell's own text.
pub type CellEdits = BTreeMap<CellId, Vec<Edit>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub cell: CellId,
    pub offset: usize,
}

pub enum Question {
    Marks { with_names: bool },
    Statement(Place),
    Hover(Place),
    Completions(Place),
    Definition(Place),
    Rename(Place, String),
    Format(CellId),
}

pub enum Answer {
    Marks(Vec<(CellId, Marks)>),
    Statement(Option<Statement>),
    Hover(Place, Option<String>),
    Completions(Place, Vec<Completion>),
    Definition(CellId, Range<usize>),
    Edits(CellEdits),
    Refusal(String),
}

/// The statement at the caret.
pub struct Statement {
    pub cell: CellId,
    /// The cell's text, which the ranges are in.
    pub text: Arc<str>,
    pub runs: Vec<Range<usize>>,
    pub tree: Option<Node>,
}

pub struct Analysis {
    questions: Sender<Asked>,
    answers: Receiver<Answered>,
    code: Code,
    revision: u64,
}

struct Asked {
    revision: u64,
    code: Code,
    question: Question,
}

struct Answered {
    revision: u64,
    answer: Answer,
}

impl Analysis {
    pub fn start(ctx: &Context, hosted: &'static Hosted, path: Option<&Path>, keyboard: &Settings) -> Self {
        let ((questions, asked), (answered, answers)) = (channel(), channel());
        let path = path.map_or_else(|| format!("Untitled.{}", hosted.records.extension).into(), Path::to_path_buf);
        let (ctx, keyboard) = (ctx.clone(), keyboard.clone());
        let reply = move |it| {
            _ = answered.send(it);
            ctx.request_repaint();
        };
        // Without the thread the editor still edits, as plain text.
        _ = stack::spawn(move || {
            Analyst::new(hosted.language, std::path::absolute(&path).unwrap_or(path), keyboard).serve(&asked, reply)
        });
        Self { questions, answers, code: Code::default(), revision: 0 }
    }

    pub fn set_code(&mut self, code: Code) {
        (self.code, self.revision) = (code, self.revision + 1);
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn ask(&mut self, question: Question) {
        _ = self.questions.send(Asked { revision: self.revision, code: self.code.clone(), question });
    }

    /// Marks can follow an edit, but any other answer about an older text is dropped.
    pub fn take_answers(&mut self) -> Vec<Answer> {
        let answered = self.answers.try_iter();
        let usable = answered.filter(|it| it.revision == self.revision || matches!(it.answer, Answer::Marks(_)));
        usable.map(|it| it.answer).collect()
    }
}

struct Analyst {
    language: &'static dyn Language,
    keyboard: Settings,
    disk: Disk,
    db: Database,
    path: PathBuf,
    file: File,
    revision: u64,
    code: Code,
    /// Where each cell starts in the file.
    starts: Vec<usize>,
}

impl Analyst {
    fn new(language: &'static dyn Language, path: PathBuf, keyboard: Settings) -> Self {
        let disk = Disk::default();
        let mut db = disk.database(path.parent().unwrap_or(&path));
        let file = db.set_text(&path, "");
        Self { language, keyboard, disk, db, path, file, revision: 0, code: Code::default(), starts: Vec::new() }
    }

    /// Of the questions that have piled up, it answers the last of each kind, and only about the latest text.
    fn serve(&mut self, questions: &Receiver<Asked>, reply: impl Fn(Answered)) {
        while let Ok(first) = questions.recv() {
            let mut waiting = vec![first];
            for later in questions.try_iter() {
                let kind = discriminant(&later.question);
                waiting.retain(|it| it.revision == later.revision && discriminant(&it.question) != kind);
                waiting.push(later);
            }
            for Asked { revision, code, question } in waiting {
                if revision != self.revision {
                    self.read(revision, code);
                }
                // A fault in one analysis mustn't end all later ones.
                if let Ok(Some(answer)) = catch_unwind(AssertUnwindSafe(|| self.answer(question))) {
                    reply(Answered { revision, answer });
                }
            }
        }
    }

    fn read(&mut self, revision: u64, code: Code) {
        let mut text = String::new();
        self.starts.clear();
        for (_, cell) in code.iter() {
            self.starts.push(text.len());
            text.extend([cell, BETWEEN_CELLS]);
        }
        for path in self.disk.take_changed() {
            self.db.reload(path);
        }
        self.db.set_text(&self.path, text);
        (self.revision, self.code) = (revision, code);
    }

    fn answer(&self, question: Question) -> Option<Answer> {
        let (language, db) = (self.language, &self.db);
        Some(match question {
            Question::Marks { with_names } => Answer::Marks(self.marks(with_names)),
            Question::Statement(place) => Answer::Statement(self.statement(place)),
            Question::Hover(place) => {
                let at = self.position(place)?;
                let hover = language.hover(db, at, &self.keyboard).filter(|it| it.range.contains(at.offset));
                Answer::Hover(place, hover.map(|it| it.markdown))
            }
            Question::Completions(place) => {
                let in_cell = |mut it: Completion| {
                    let (_, found) = self.locate(it.edit.range)?;
                    it.edit.range = range(found.start, found.end);
                    Some(it)
                };
                let found = language.completions(db, self.position(place)?);
                Answer::Completions(place, found.into_iter().filter_map(in_cell).collect())
            }
            Question::Definition(place) => match language.definitions(db, self.position(place)?).first() {
                None => Answer::Refusal("No definition was found for this.".into()),
                Some(it) if it.file != self.file => {
                    Answer::Refusal(format!("This is defined in {}.", it.file.path(db).display()))
                }
                Some(it) => self.locate(it.range).map(|(at, range)| Answer::Definition(self.code[at].0, range))?,
            },
            Question::Rename(place, name) => {
                self.rename(self.position(place)?, &name).map_or_else(Answer::Refusal, Answer::Edits)
            }
            Question::Format(cell) => match language.format(&self.code[self.index(cell)?].1) {
                Ok(mut edits) => {
                    // A file ends with a line break, but a cell doesn't.
                    let end = TextSize::of(&*self.code[self.index(cell)?].1);
                    if let Some(last) = edits.last_mut().filter(|it| it.range.end() == end) {
                        last.text.truncate(last.text.trim_end().len());
                    }
                    edits.retain(|it| !(it.range.is_empty() && it.text.is_empty()));
                    Answer::Edits([(cell, edits)].into())
                }
                Err(_) => Answer::Refusal("A cell with a syntax error can't be formatted.".into()),
            },
        })
    }

    fn marks(&self, with_names: bool) -> Vec<(CellId, Marks)> {
        let (language, db, file) = (self.language, &self.db, self.file);
        let whole = FileRange { file, range: TextRange::up_to(TextSize::of(file.text(db))) };
        let empty = |text: &Arc<str>| Marks { text: text.clone(), revision: self.revision, ..Marks::default() };
        let mut cells: Vec<_> = self.code.iter().map(|(id, text)| (*id, empty(text))).collect();
        for highlight in language.highlights(db, file) {
            if let Some((at, range)) = self.locate(highlight.range) {
                cells[at].1.roles.push((range, highlight.role));
            }
        }
        for hint in language.hints(db, whole).into_iter().filter(|it| it.kind == HintKind::Shape) {
            if let Some((at, range)) = self.locate(TextRange::empty(hint.offset)) {
                cells[at].1.shapes.push((range, hint.label));
            }
        }
        for name in if with_names { language.glyph_names(db, whole) } else { Vec::new() } {
            if let Some((at, range)) = self.locate(name.range) {
                cells[at].1.names.push((range, name.name));
            }
        }
        let (mut symbols, mut locals) = (language.symbols(db, file), HashSet::new());
        while let Some(symbol) = symbols.pop() {
            locals.extend(symbol.children.iter().map(|it| it.name_range));
            symbols.extend(symbol.children);
        }
        // Every name that a cell defines is unused at first, so that is reported only of local names.
        for diagnostic in
            language.diagnostics(db, file).iter().filter(|it| it.code != UNUSED_NAME || locals.contains(&it.range))
        {
            if let Some((at, range)) = self.locate(diagnostic.range) {
                cells[at].1.problems.push((range, self.problem(diagnostic)));
            }
        }
        cells
    }

    fn problem(&self, Diagnostic { severity, message, hint, fixes, .. }: &Diagnostic) -> Problem {
        let fixes = fixes.iter().filter_map(|it| Some((it.title.clone(), self.by_cell(&it.edits)?))).collect();
        Problem { severity: *severity, message: message.clone(), hint: hint.clone(), fixes }
    }

    fn statement(&self, place: Place) -> Option<Statement> {
        let (at, index) = (self.position(place)?, self.index(place.cell)?);
        let text = self.code[index].1.clone();
        let cell = range(self.starts[index], self.starts[index] + text.len());
        let runs = self.language.runs(&self.db, at).into_iter().filter(|&it| cell.contains_range(it));
        let mut tree = self.language.tree(&self.db, at).filter(|it| cell.contains_range(it.range));
        let mut pending = Vec::from_iter(&mut tree);
        while let Some(node) = pending.pop() {
            node.range -= cell.start();
            pending.extend(&mut node.children);
        }
        Some(Statement { cell: place.cell, text, runs: runs.map(|it| (it - cell.start()).into()).collect(), tree })
    }

    fn rename(&self, at: FilePosition, name: &str) -> Result<CellEdits, String> {
        let mut edits = Vec::new();
        let change = self.language.rename(&self.db, at, name, &|| vec![self.file]);
        for (file, own) in change.map_err(|why| self.explain(&why))? {
            if file != self.file {
                return Err(format!("that would also change {}", file.path(&self.db).display()));
            }
            edits.extend(own);
        }
        edits.sort_by_key(|it| it.range.start());
        self.by_cell(&edits).ok_or_else(|| "that name runs from one cell into the next".into())
    }

    /// The lines of the joined cells mean nothing to the user, so the one that is in the way is quoted.
    fn explain(&self, refusal: &Refusal) -> String {
        let Some(place) = refusal.place.filter(|it| it.file == self.file) else { return refusal.message(&self.db) };
        let text = self.file.text(&self.db);
        let start = text[..place.range.start().into()].rfind('\n').map_or(0, |at| at + 1);
        let line = text[start..].lines().next().unwrap_or_default().trim();
        format!("{}, in `{}`", refusal.reason, words::shortened(line, LONGEST_QUOTE))
    }

    /// Nothing, if an edit would reach from one cell into another.
    fn by_cell(&self, edits: &[Edit]) -> Option<CellEdits> {
        let mut cells = CellEdits::new();
        for edit in edits {
            let (at, found) = self.locate(edit.range)?;
            let lost = usize::from(edit.range.len()) - found.len();
            (lost <= BETWEEN_CELLS.len()).then_some(())?;
            let edit = Edit { range: range(found.start, found.end), text: edit.text.clone() };
            cells.entry(self.code[at].0).or_default().push(edit);
        }
        Some(cells)
    }

    fn index(&self, cell: CellId) -> Option<usize> {
        self.code.iter().position(|it| it.0 == cell)
    }

    fn position(&self, Place { cell, offset }: Place) -> Option<FilePosition> {
        let offset = self.starts[self.index(cell)?] + offset;
        Some(FilePosition { file: self.file, offset: offset.try_into().ok()? })
    }

    /// The position of the cell in which a range starts, and as much of the range as is in it.
    fn locate(&self, range: TextRange) -> Option<(usize, Range<usize>)> {
        let at = self.starts.partition_point(|&it| it <= range.start().into()).checked_sub(1)?;
        let within = |offset: TextSize| (usize::from(offset) - self.starts[at]).min(self.code[at].1.len());
        Some((at, within(range.start())..within(range.end())))
    }
}
