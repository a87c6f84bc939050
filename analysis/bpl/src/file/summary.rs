//! What the text of one top-level statement says about names, with no inference.

use std::hash::BuildHasher;
use std::sync::Arc;

use burin_glyphs::bpl::{Primitive, System};
use burin_syntax_bpl::{Options, SyntaxKind};
use burin_syntax_core::{TextRange, TextSize};
use rustc_hash::FxBuildHasher;

use crate::fact::Home;
use crate::header::{setting, settings};
use crate::hir::*;
use crate::targets;
use crate::walk::{Part, walk};

#[derive(Debug)]
pub(crate) struct Summary {
    pub text: Box<str>,
    pub expression: Arc<Expression>,
    pub home: Home,
    /// The names that it or its dfns may read, sorted.
    pub reads: Vec<Name>,
    /// The top-level names that it may assign.
    pub assigns: Vec<(Name, TextRange)>,
    /// The top-level names that it may update in place.
    pub updates: Vec<Name>,
    /// The names that its dfns and scopes may update.
    pub updates_later: Vec<Name>,
    /// The names in strings that look like assignments, which `⍎` might run.
    pub quoted: Vec<Name>,
    /// The paths that it loads, where they are written as literals.
    pub loads: Vec<(Name, TextRange)>,
    /// Whether it only names a dfn, and so gives the same facts whatever other names hold.
    pub is_definition: bool,
    pub has_dfns: bool,
    /// Whether it has `⍎`, or anything else that can change names unseen.
    pub executes: bool,
    /// Whether it may change the kinds or widths of numbers.
    pub sets_numerics: bool,
    /// Whether it or one of its dfns has `⎕`.
    pub has_quad: bool,
}

impl PartialEq for Summary {
    fn eq(&self, other: &Self) -> bool {
        (self.home, &self.text) == (other.home, &other.text)
    }
}

impl Eq for Summary {}

impl std::hash::Hash for Summary {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.home.hash(state);
    }
}

impl Summary {
    pub fn new(line: &str, statement: TopLevel, options: Options) -> Self {
        let TopLevel { offset, expression } = statement;
        let text = &line[expression.range + offset];
        let home = Home(FxBuildHasher.hash_one((text, options.hanzi)));
        let (reads, assigns, updates, updates_later, quoted, loads) = <_>::default();
        let (has_dfns, executes, sets_numerics, has_quad) = <_>::default();
        let mut summary = Self {
            text: text.into(),
            expression: expression.clone(),
            home,
            reads,
            assigns,
            updates,
            updates_later,
            quoted,
            loads,
            is_definition: is_definition(&expression),
            has_dfns,
            executes,
            sets_numerics,
            has_quad,
        };
        let mut plain_targets = rustc_hash::FxHashSet::default();
        walk(&expression, &mut |part, in_scope| match part {
            Part::Expression(inner) => {
                summary.note_loads(inner);
                if inner.assignment.is_some() {
                    let assigned = targets::assigned(&inner.runs);
                    plain_targets.extend(assigned.iter().map(|it| it.1).filter(|_| targets::is_plain(&inner.runs)));
                    summary.assigns.extend(assigned.into_iter().filter(|_| !in_scope));
                    let updates = if in_scope { &mut summary.updates_later } else { &mut summary.updates };
                    updates.extend(targets::updated(&inner.runs));
                }
            }
            Part::Term(term) if plain_targets.contains(&term.range) && term.name().is_some() => {}
            Part::Term(term) => summary.note_names(term),
        });
        summary.note_effects(&expression, options);
        summary.reads.sort();
        summary.reads.dedup();
        summary
    }

    pub fn len(&self) -> TextSize {
        TextSize::of(&*self.text)
    }

    fn note_names(&mut self, term: &Term) {
        match &term.primary {
            Primary::Variable(Variable::Name(name)) => self.reads.push(name.clone()),
            Primary::Dfn(dfn) => {
                self.has_dfns = true;
                self.reads.extend_from_slice(&dfn.scope.mentioned);
                self.updates_later.extend_from_slice(&dfn.scope.updated);
            }
            _ => {}
        }
        // After a function, a field may be the name in an inner product.
        let field = |it: &Postfix| if let PostfixForm::Field(name) = &it.form { Some(name.clone()) } else { None };
        self.reads.extend(term.postfixes.iter().filter_map(field));
    }

    fn note_loads(&mut self, expression: &Expression) {
        let terms = || expression.runs.iter().flat_map(|run| &run.terms);
        for (function, argument) in terms().zip(terms().skip(1)) {
            let argument = if let Primary::Group(inner) = &argument.primary { inner.term() } else { Some(argument) };
            if let (Some(Primary::System(System::Load)), Some(argument)) = (function.bare(), argument)
                && let Some(Primary::Literal(Literal::String(path))) = argument.bare()
            {
                self.loads.push((path.clone(), argument.range));
            }
        }
    }

    /// Looks inside dfns too.
    fn note_effects(&mut self, expression: &Expression, options: Options) {
        walk(expression, &mut |part, _| match part {
            Part::Expression(_) => {}
            Part::Term(term) => match &term.primary {
                Primary::Primitive(Primitive::Hydrant)
                | Primary::System(System::Ex | System::Explain | System::Time | System::Memory) => {
                    self.executes = true;
                }
                Primary::System(System::Prefs) => {
                    let is_harmless =
                        |items: &[Item]| !["kinds", "float", "int"].iter().any(|key| setting(items, key).is_some());
                    self.sets_numerics |= !settings(expression).is_some_and(is_harmless);
                }
                Primary::Quad => self.has_quad = true,
                Primary::Literal(literal) => self.note_quoted(literal, options),
                Primary::Dfn(dfn) => {
                    let inner = dfn.bodies.iter().flatten().flat_map(Statement::expressions);
                    inner.for_each(|inner| self.note_effects(inner, options));
                }
                _ => {}
            },
        });
    }

    fn note_quoted(&mut self, literal: &Literal, options: Options) {
        match literal {
            Literal::Vector(items) => items.iter().for_each(|item| self.note_quoted(item, options)),
            Literal::String(text) if text.contains(|c| burin_syntax_bpl::token::glyph(c) == '←') => {
                let names =
                    burin_syntax_bpl::tokens(text, options).into_iter().filter(|it| it.kind == SyntaxKind::Name);
                self.quoted.extend(names.map(|name| Name::from(&text[name.range])));
            }
            _ => {}
        }
    }
}

fn is_definition(statement: &Expression) -> bool {
    let value = statement.assignment.as_ref().and_then(|it| it.value.as_ref()?.term()?.bare());
    let mut terms = statement.runs.iter().flat_map(|run| &run.terms);
    matches!(value, Some(Primary::Dfn(_))) && terms.next().and_then(Term::name).is_some() && terms.next().is_none()
}
