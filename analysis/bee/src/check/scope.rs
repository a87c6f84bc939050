//! Declares names and looks them up.

use std::sync::Arc;

use burin_analysis_core::Diagnostic;
use burin_syntax_bee::ast;
use burin_syntax_bee::{Code, Mode, SyntaxKind, SyntaxToken};
use burin_syntax_core::{TextRange, TextSize};
use rustc_hash::FxHashMap;

use super::{Checker, library};
use crate::entity::{Binding, Entity, Import, Origin};
use crate::finding;
use crate::summary::{Declared, Mention, Usage};
use crate::tree::{Id, Local, Name, Slot, System, Variable};
use crate::types::{Fixed, Type};

#[derive(Default)]
pub(super) struct Scopes {
    /// The visible locals, in order of declaration. Each has the range of its name.
    entries: Vec<Declared>,
    by_name: FxHashMap<Name, Vec<usize>>,
    /// Where each open scope starts among the entries.
    starts: Vec<usize>,
    /// The modules of each enclosing `with`.
    pub withs: Vec<Vec<(Name, Arc<Import>)>>,
}

/// What is known of a local, besides its type.
#[derive(Default)]
pub(super) struct Note {
    pub role: Role,
    /// Where it is declared, if it is a scalar that nothing has given a value.
    pub blank: Option<TextRange>,
    pub is_read: bool,
    /// The variables whose references it has been bound to.
    pub aliases: Vec<Variable>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Role {
    #[default]
    Other,
    New,
    /// A method's `self` is one.
    Parameter,
    Boxed,
}

/// The names that every module starts with.
pub fn built_ins() -> impl Iterator<Item = (&'static str, Entity)> {
    const TYPES: [&str; 13] = ["B", "Z", "N", "R", "Q", "A", "S", "L", "Λ", "Φ", "Longitude", "Latitude", "Object"];
    let names = TYPES.into_iter().chain(SYSTEM.iter().map(|it| it.0)).chain(library::NAMES.iter().map(|it| it.0));
    names.filter_map(|name| Some((name, built_in(name)?)))
}

const SYSTEM: [(&str, System); 8] = [
    ("$precision", System::Precision),
    ("$max_recursion", System::MaxRecursion),
    ("$max_iteration", System::MaxIteration),
    ("$deci", System::Deci),
    ("$centi", System::Centi),
    ("$mili", System::Mili),
    ("$micro", System::Micro),
    ("$error", System::Error),
];

fn built_in(name: &str) -> Option<Entity> {
    Some(Entity::Type(match name {
        "B" => Type::Boolean,
        "Z" => Type::Integer,
        "N" => Type::Natural,
        "R" => Type::Real,
        "Q" => Type::Fixed(Fixed::DEFAULT),
        "A" => Type::Character,
        "S" => Type::Text,
        "Λ" | "Longitude" => Type::longitude(),
        "Φ" | "Latitude" => Type::latitude(),
        "L" => return Some(Entity::AnyLambda),
        "Object" => return Some(Entity::AnyObject),
        _ if name.starts_with('$') => {
            let system = SYSTEM.iter().find(|it| it.0 == name)?.1;
            let ty = match system {
                System::MaxRecursion | System::MaxIteration => Type::Integer,
                System::Error => Type::error(),
                _ => Type::Real,
            };
            return Some(Entity::Constant(Variable::System(system), ty));
        }
        _ => return library::NAMES.iter().find(|it| it.0 == name).map(|it| Entity::Library(it.1)),
    }))
}

pub(crate) fn never_written(name: &str, range: TextRange) -> Diagnostic {
    finding(Code::NeverWritten, range, format!("`{name}` is read, but nothing ever writes it"))
        .with_hint(format!("if it is meant to stay as it starts, give it that value: `{name}: …`"))
}

/// Scopes and declarations.
impl Checker<'_> {
    /// Runs a check in a scope that lasts to this offset.
    pub(super) fn scoped<T>(&mut self, end: TextSize, check: impl FnOnce(&mut Self) -> T) -> T {
        self.open_scope();
        let result = check(self);
        self.close_scope(end);
        result
    }

    pub(super) fn open_scope(&mut self) {
        self.frame.scopes.starts.push(self.frame.scopes.entries.len());
    }

    pub(super) fn close_scope(&mut self, end: TextSize) {
        let start = self.frame.scopes.starts.pop().unwrap_or_default();
        self.forget(start, end);
    }

    /// Runs a check whose declarations join the scope that is open, but are gone afterwards.
    pub(super) fn briefly<T>(&mut self, end: TextSize, check: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.frame.scopes.entries.len();
        let result = check(self);
        self.forget(start, end);
        result
    }

    fn forget(&mut self, start: usize, end: TextSize) {
        let scopes = &mut self.frame.scopes;
        for entry in scopes.entries.drain(start..) {
            scopes.by_name.get_mut(&entry.name).and_then(Vec::pop);
            let range = TextRange::new(entry.range.end(), end.max(entry.range.end()));
            self.summary.locals.push(Declared { range, ..entry });
        }
    }

    pub(super) fn is_at_module_level(&self) -> bool {
        self.frame.scopes.starts.is_empty()
    }

    /// What the next module-level declaration of a name will be known by.
    pub(super) fn next_id(&self, name: &str) -> Id {
        let repeat = match self.globals.get(name) {
            Some(Binding { origin: Origin::Global(id), is_forward, .. }) => id.repeat + u32::from(!is_forward),
            _ => 0,
        };
        Id { file: self.file, name: name.into(), repeat }
    }

    pub(super) fn new_slot(&mut self, name: &str, ty: Type, role: Role) -> Slot {
        self.frame.locals.push(Local { name: name.into(), ty });
        self.frame.notes.push(Note { role, ..Note::default() });
        self.frame.locals.len() - 1
    }

    /// Declares a local variable.
    pub(super) fn bind(&mut self, name: &SyntaxToken, ty: Type, role: Role) -> Slot {
        let slot = self.new_slot(name.text(), ty.clone(), role);
        self.declare(name, Entity::Variable(Variable::Local(slot), ty), None);
        slot
    }

    /// Declares a name in the innermost scope. `dot` is the mark that makes it public.
    pub(super) fn declare(&mut self, name: &SyntaxToken, entity: Entity, dot: Option<SyntaxToken>) {
        let origin = if self.is_at_module_level() {
            Origin::Global(self.next_id(name.text()))
        } else {
            dot.iter()
                .for_each(|it| self.error(Code::Misplaced, it.text_range(), "only a module's names can be public"));
            Origin::Local(name.text_range().start())
        };
        self.declare_as(name, Binding { is_public: dot.is_some(), ..Binding::new(entity, origin) });
    }

    pub(super) fn declare_as(&mut self, token: &SyntaxToken, mut binding: Binding) {
        let (name, range) = (Name::from(token.text()), token.text_range());
        if &*name == "_" {
            return;
        }
        self.mention(range, &binding.entity, &binding.origin, Usage::Declaration);
        if let Some(diagnostic) = self.clash(token) {
            // Later code may mean either.
            let is_shadow = diagnostic.code == Code::Shadowing.name() && built_in(&name).is_none();
            binding.entity = if is_shadow { binding.entity } else { Entity::Unknown };
            self.report(diagnostic);
        }
        self.enter(Declared { name, binding, range });
    }

    pub(super) fn enter(&mut self, declared: Declared) {
        if self.is_at_module_level() {
            self.globals.insert(declared.name.clone(), declared.binding.clone());
            return self.summary.declared.push(declared);
        }
        let scopes = &mut self.frame.scopes;
        scopes.by_name.entry(declared.name.clone()).or_default().push(scopes.entries.len());
        scopes.entries.push(declared);
    }

    fn clash(&self, token: &SyntaxToken) -> Option<Diagnostic> {
        let (name, range, scopes) = (token.text(), token.text_range(), &self.frame.scopes);
        let twice = || finding(Code::Redeclared, range, format!("`{name}` is already declared in this scope"));
        let shadows =
            |what: &str| finding(Code::Shadowing, range, format!("`{name}` would shadow {what} of that name"));
        if let Some(&at) = scopes.by_name.get(name).and_then(|it| it.last()) {
            let entry = &scopes.entries[at];
            let is_here = scopes.starts.last().is_some_and(|start| at >= *start);
            let diagnostic = if is_here { twice() } else { shadows(entry.binding.entity.noun()) };
            return Some(diagnostic.with_label(entry.range, "it is first declared here"));
        }
        match (self.globals.get(name), built_in(name)) {
            (_, Some(entity)) if !matches!(entity, Entity::Library(_)) => Some(shadows("the built-in type")),
            (Some(_), _) if self.is_at_module_level() => (self.mode == Mode::Program).then(twice),
            (Some(outer), _) => Some(shadows(outer.entity.noun())),
            _ if self.frame.rule.as_ref().is_some_and(|it| it.shadows(name)) => Some(shadows("the rule")),
            _ => self.opened(name).next().map(|it| shadows(it.1.entity.noun())),
        }
    }
}

/// Looking names up.
impl Checker<'_> {
    /// What an expression stands for, if it is a name or a module's member.
    pub(super) fn named(&mut self, node: &ast::Expr) -> Option<Entity> {
        if let Some(name) = node.name() {
            return Some(self.resolve(name.text(), name.text_range()));
        }
        let ast::Expr::Member(member) = node else { return None };
        let qualifier = member.owner()?.name()?;
        let is_module = self.local(qualifier.text()).is_none()
            && matches!(self.globals.get(qualifier.text())?.entity, Entity::Module(_));
        is_module.then(|| self.qualified(&qualifier, member.name()))
    }

    pub(super) fn path(&mut self, path: Option<ast::Path>) -> Entity {
        let mut names = path.iter().flat_map(ast::names);
        match (names.next(), names.next()) {
            (Some(name), None) => self.resolve(name.text(), name.text_range()),
            (Some(qualifier), member) => self.qualified(&qualifier, member),
            (None, _) => Entity::Unknown,
        }
    }

    pub(super) fn local(&self, name: &str) -> Option<&Binding> {
        let scopes = &self.frame.scopes;
        Some(&scopes.entries[*scopes.by_name.get(name)?.last()?].binding)
    }

    pub(super) fn resolve(&mut self, name: &str, range: TextRange) -> Entity {
        let mut found = self.local(name).or_else(|| self.globals.get(name)).cloned();
        if found.is_none() {
            let opened: Vec<_> = self.opened(name).map(|it| (it.0.clone(), it.1.clone())).collect();
            if let Some((second, _)) = opened.iter().find(|it| it.1 != opened[0].1) {
                let message = format!("both `{}` and `{second}` export `{name}`: qualify it", opened[0].0);
                self.error(Code::WithClash, range, message);
                return Entity::Unknown;
            }
            found = opened.into_iter().next().map(|it| it.1);
        }
        let Some(binding) = found.or_else(|| Some(Binding::new(built_in(name)?, Origin::BuiltIn))) else {
            self.undeclared(name, range);
            return Entity::Unknown;
        };
        self.mention(range, &binding.entity, &binding.origin, Usage::Read);
        binding.entity
    }

    fn undeclared(&mut self, name: &str, range: TextRange) {
        let diagnostic = match name {
            "self" => finding(Code::Misplaced, range, "`self` belongs in a constructor or a method"),
            "super" => finding(Code::Misplaced, range, "`super` belongs in a child's opening `let self := super(…);`"),
            "type" => finding(Code::TypeForKind, range, "a value's type is named by `kind`").with_fix(range, "kind"),
            "_" => finding(Code::Undeclared, range, "`_` discards a value, and can't be read"),
            // One report is enough for a name.
            _ if !self.doubtful.insert(name.into()) => return,
            _ if name.starts_with('$') => finding(Code::Undeclared, range, format!("there is no system name `{name}`")),
            _ => finding(Code::Undeclared, range, format!("`{name}` is not declared")),
        };
        self.report(diagnostic);
    }

    /// The members of that name that the enclosing `with`s open, each with its qualifier.
    fn opened(&self, name: &str) -> impl Iterator<Item = (&Name, &Binding)> {
        let modules = self.frame.scopes.withs.iter().flatten();
        modules.filter_map(move |(qualifier, import)| {
            let (_, binding) = import.members.iter().find(|it| &*it.0 == name && it.1.is_public)?;
            import.hidden.iter().all(|it| &**it != name).then_some((qualifier, binding))
        })
    }

    fn qualified(&mut self, qualifier: &SyntaxToken, member: Option<SyntaxToken>) -> Entity {
        let (Some(import), Some(member)) = (self.module(qualifier), member) else { return Entity::Unknown };
        let (module, name, range) = (qualifier.text(), member.text(), member.text_range());
        let message = match import.members.iter().find(|it| &*it.0 == name) {
            None => format!("`{module}` has no member `{name}`"),
            Some((_, binding)) if !binding.is_public => format!("`{name}` is private to `{module}`: it has no `.`"),
            Some(_) if import.hidden.iter().any(|it| &**it == name) => format!("`{module}.{name}` has been hidden"),
            Some((_, binding)) => {
                self.mention(range, &binding.entity, &binding.origin, Usage::Read);
                return binding.entity.clone();
            }
        };
        self.error(Code::NotExported, range, message);
        Entity::Unknown
    }

    pub(super) fn module(&mut self, qualifier: &SyntaxToken) -> Option<Arc<Import>> {
        match self.resolve(qualifier.text(), qualifier.text_range()) {
            Entity::Module(import) => return Some(import),
            Entity::Unknown => {}
            other => {
                let message = format!("`{}` is {}, not a module", qualifier.text(), other.noun());
                self.error(Code::Undeclared, qualifier.text_range(), message);
            }
        }
        None
    }

    pub(super) fn mention(&mut self, range: TextRange, entity: &Entity, origin: &Origin, usage: Usage) {
        self.summary.mentions.push(Mention { range, entity: entity.clone(), origin: origin.clone(), usage });
    }

    pub(super) fn alias(&mut self, node: &ast::Alias) -> Option<()> {
        let entity = self.path(node.path());
        self.declare(&node.name()?, entity, None);
        Some(())
    }

    pub(super) fn hide(&mut self, node: &ast::Hide) -> Option<()> {
        let path = node.path()?;
        let mut names = ast::names(&path).filter(|it| it.kind() == SyntaxKind::Name);
        let (qualifier, member) = (names.next()?, names.next());
        if member.is_none() {
            self.error(Code::NotExported, path.range(), "`hide` takes a module's member, as in `hide module.name;`");
        }
        self.qualified(&qualifier, Some(member.clone()?));
        self.summary.hidden.push((qualifier.text().into(), member?.text().into()));
        Some(())
    }
}
