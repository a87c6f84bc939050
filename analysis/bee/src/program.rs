//! A whole program: its modules, its mistakes in order, and the tree that runs.

use burin_analysis_core::{Db, Diagnostic, File, Severity};
use burin_syntax_bee::{Code, Mode};
use burin_syntax_core::TextRange;

use crate::entity::Entity;
use crate::imports;
use crate::module::{Module, Unit, checked, outline};
use crate::{finding, isolation, tree};

/// The program whose main file this is, or its errors: those of syntax first, and then the earliest.
pub fn program(db: &dyn Db, file: File, mode: Mode) -> Result<tree::Program, Vec<(File, Diagnostic)>> {
    let main = Unit::main(db, file, mode);
    let mut errors = findings(db, main, true);
    errors.retain(|it| it.1.severity == Severity::Error);
    if !errors.is_empty() {
        return Err(errors);
    }
    let modules = imports::order(db, main).0.into_iter().map(|unit| {
        let items = checked(db, unit).items.iter().filter_map(|it| Some((it.range.start(), it.summary.item.clone()?)));
        tree::Module { file: unit.file(db), items: items.collect() }
    });
    Ok(tree::Program { modules: modules.collect() })
}

/// The most errors of other files that are shown at one `use`.
const MOST_RELAYED: usize = 100;

/// A file's own findings. The errors of each module that it uses are shown at that `use`. A file with public names is
/// taken for a module, which needs no `main`.
#[salsa::tracked(returns(deref))]
pub fn diagnostics(db: &dyn Db, file: File, mode: Mode) -> Vec<Diagnostic> {
    let main = Unit::main(db, file, mode);
    let is_module = crate::module(db, file, mode).names.values().any(|it| it.is_public);
    let (own, mut others): (Vec<_>, Vec<_>) = findings(db, main, !is_module).into_iter().partition(|it| it.0 == file);
    others.retain(|it| it.1.severity == Severity::Error);
    let mut all = Vec::new();
    for used in &imports::uses(db, main).used {
        let Some(module) = used.file.filter(|_| !others.is_empty()).map(|it| main.beside(db, it)) else { continue };
        for (other, error) in others.extract_if(.., |it| imports::reaches(db, module, it.0)).take(MOST_RELAYED) {
            let path = other.path(db).strip_prefix(main.home(db)).unwrap_or(other.path(db)).display();
            let line = other.text(db)[..error.range.start().into()].matches('\n').count() + 1;
            let message = format!("in {path}, line {line}: {}", error.message);
            all.push(Diagnostic {
                hint: error.hint,
                ..Diagnostic::new(error.code, error.severity, used.range, message)
            });
        }
    }
    all.extend(own.into_iter().map(|it| it.1));
    all
}

fn findings(db: &dyn Db, main: Unit, needs_main: bool) -> Vec<(File, Diagnostic)> {
    let (units, circles) = imports::order(db, main);
    let modules: Vec<_> = units.iter().map(|unit| (unit.file(db), checked(db, *unit))).collect();
    let mut all: Vec<_> = (units.iter().map(|unit| (unit.file(db), outline(db, unit.file(db), unit.mode(db)))))
        .flat_map(|(file, outline)| outline.diagnostics.iter().map(move |it| (file, it.clone())))
        .collect();
    let own = modules.iter().flat_map(|(file, module)| module.diagnostics.iter().map(|it| (*file, it.clone())));
    let mut meaning: Vec<_> = circles.into_iter().chain(own).chain(isolation::findings(&modules)).collect();
    // A mistake of syntax may well be what hides `main`.
    let needs_main = needs_main && main.mode(db) == Mode::Program && all.is_empty();
    let end = TextRange::empty(burin_syntax_core::TextSize::of(main.file(db).text(db).trim_end()));
    meaning.extend(check_main(checked(db, main), needs_main.then_some(end)).map(|it| (main.file(db), it)));
    meaning.sort_by_cached_key(|(file, it)| (modules.iter().position(|it| it.0 == *file), it.range.start()));
    all.extend(meaning);
    all
}

/// `end` is where to report that there is no `main`, if one is needed.
fn check_main(module: &Module, end: Option<TextRange>) -> Option<Diagnostic> {
    let Some(main) = module.main() else {
        return end.map(|it| finding(Code::NoMain, it, "this program has no `rule main`"));
    };
    let Entity::Rule(_, signature) = &main.entity else { return None };
    let is_plain = signature.parameters.is_empty() && signature.results.is_empty() && signature.variables.is_empty();
    let (_, range) = (!is_plain).then(|| module.declarations().find(|it| it.0.binding == *main))??;
    Some(finding(Code::NoMain, range, "`rule main` can have no parameters, results or type variables"))
}
