//! The texts that a session has taken, and checking them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use burin_analysis_bee::tree::Program;
use burin_analysis_core::{Database, Diagnostic, File};
use burin_eval_core::{Error, ErrorKind, Result, Sandbox, Source, decode, paths_in};
use burin_syntax_bee::{Mode, SyntaxKind, tokens};
use burin_syntax_core::TextSize;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalogue::Origin;

/// The most mistakes that one report lists.
const MAX_REPORTED: usize = 100;

/// The main module, which is the inputs so far, and the modules that it has used.
#[derive(Clone, Default)]
pub struct Script {
    /// Where the main module is taken to be, for finding the others.
    pub path: Option<PathBuf>,
    main: Option<File>,
    text: String,
    /// Each input, with where it starts in the text.
    inputs: Vec<(TextSize, Arc<Source>)>,
    modules: FxHashMap<File, Arc<Source>>,
    /// The modules whose declarations have run. They keep their text, whatever becomes of their files.
    started: FxHashSet<File>,
}

impl Script {
    pub fn emptied(&self) -> Self {
        Self { path: self.path.clone(), ..Self::default() }
    }

    /// Gives where the input starts in the main module.
    pub fn add(&mut self, source: Arc<Source>, mode: Mode) -> TextSize {
        if mode == Mode::Program {
            self.path = Some(source.name.clone().into());
        }
        if let Some((start, _)) = self.inputs.last() {
            let last = tokens(&self.text[(*start).into()..]).into_iter().rfind(|it| !it.kind.is_trivia());
            self.text += if last.is_none_or(|it| it.kind == SyntaxKind::Semicolon) { "\n" } else { "\n;\n" };
        }
        let start = TextSize::of(&self.text);
        // A byte-order mark is one only at the very start, and spaces take as many bytes.
        self.text += &if start == 0.into() { source.text.to_string() } else { unmarked(&source.text) };
        self.inputs.push((start, source));
        start
    }

    /// Drops the end of the main module, and lets a module that failed be started again.
    pub fn cut(&mut self, from: TextSize, failed: File) {
        self.text.truncate(from.into());
        self.started.remove(&failed);
    }

    pub fn is_main(&self, file: File) -> bool {
        self.main == Some(file)
    }

    /// Whether a module's declarations are still to run, which from now on they aren't.
    pub fn start_module(&mut self, file: File) -> bool {
        self.started.insert(file)
    }

    pub fn origin(&self, file: File, offset: TextSize) -> Origin {
        if let Some(source) = self.modules.get(&file) {
            return Origin { source: source.clone(), offset };
        }
        let (start, source) = &self.inputs[self.inputs.partition_point(|(start, _)| *start <= offset) - 1];
        Origin { source: source.clone(), offset: offset - start }
    }
}

fn unmarked(text: &str) -> String {
    text.strip_prefix('\u{feff}').map_or_else(|| text.into(), |rest| format!("   {rest}"))
}

/// The checker's view of the disk.
pub struct Files {
    db: Database,
    folder: PathBuf,
    guard: Arc<Guard>,
}

#[derive(Default)]
struct Guard {
    is_sealed: AtomicBool,
    has_refused: AtomicBool,
}

impl Guard {
    fn allows(&self) -> bool {
        self.has_refused.fetch_or(self.is_sealed.load(Relaxed), Relaxed);
        !self.is_sealed.load(Relaxed)
    }
}

impl Files {
    pub fn new() -> Self {
        let (folder, guard) = (std::env::current_dir().unwrap_or_default(), Arc::<Guard>::default());
        let reader = guard.clone();
        let load = move |path: &Path| reader.allows().then(|| decode("", std::fs::read(path)).ok())?;
        Self { db: Database::new(&folder, load).with_lister(paths_in), folder, guard }
    }

    pub fn seal(&mut self) {
        self.guard.is_sealed.store(true, Relaxed);
        self.db = self.db.clone().with_lister(|_| Vec::new());
    }

    /// The whole program, or else its mistakes. The script learns of the modules that were read.
    pub fn check(&mut self, script: &mut Script, mode: Mode) -> Result<Program> {
        let main = self.db.set_text(script.path.as_deref().unwrap_or(Path::new("<input>")), &*script.text);
        for file in self.db.files().into_iter().filter(|&file| file != main) {
            let path = file.path(&self.db).to_owned();
            match script.modules.get(&file).filter(|_| script.started.contains(&file)) {
                Some(source) => self.db.set_text(path, source.text.clone()),
                None => self.db.reload(path),
            };
        }
        self.guard.has_refused.store(false, Relaxed);
        let outcome = burin_analysis_bee::program(&self.db, main, mode);
        if self.guard.has_refused.load(Relaxed) {
            return Err(Sandbox::refusal("use"));
        }
        script.main = Some(main);
        for file in self.db.files().into_iter().filter(|&file| file != main && !script.started.contains(&file)) {
            let path = file.path(&self.db);
            let name = path.strip_prefix(&self.folder).unwrap_or(path).display().to_string();
            script.modules.insert(file, Arc::new(Source { name, text: file.text(&self.db).into() }));
        }
        outcome.map_err(|mistakes| report(script, &mistakes))
    }
}

fn report(script: &Script, mistakes: &[(File, Diagnostic)]) -> Error {
    let mut errors = mistakes.iter().take(MAX_REPORTED).map(|(file, mistake)| {
        let origin = script.origin(*file, mistake.range.start());
        let mut error = Error::new(ErrorKind::Other(mistake.code.into()), mistake.message.clone());
        (error.title, error.hint) = (Some(format!("error[{}]", mistake.code)), mistake.hint.clone());
        error.sites.push(origin.site(mistake.range - mistake.range.start()));
        error
    });
    let mut first = errors.next().expect("a program that is refused has a mistake");
    first.others = errors.collect();
    first
}
