//! A program's items, and the functions, layouts and variables that have been made from them so far.

use std::rc::Rc;
use std::sync::Arc;

use burin_analysis_bee::tree::{Id, Item, Name, Rule};
use burin_analysis_bee::types::Type;
use burin_eval_core::{Site, Source};
use burin_syntax_core::{TextRange, TextSize};
use rustc_hash::FxHashMap;

use crate::code::{Function, Word};
use crate::store::{CLASS, Layout, Store};

#[derive(Clone, Default)]
pub struct Catalogue {
    items: FxHashMap<Id, (Origin, Item)>,
    pub options: Options,
    /// A function's position here is its id. It is lowered when it is first called, since a generic rule could have
    /// far more instances than ever run.
    pub functions: Vec<Entry>,
    instances: FxHashMap<Instance, usize>,
    layouts: FxHashMap<Id, Rc<Layout>>,
    /// The constructors, by their numbers.
    classes: Vec<Id>,
    /// The name of a method, and the parameters that a call leaves out.
    selectors: Vec<(Name, Vec<usize>)>,
    /// The function for a class and a selector.
    methods: FxHashMap<(Word, usize), usize>,
    globals: FxHashMap<Id, Global>,
}

/// What lowering adds only for the programs that need it.
#[derive(Clone, Copy, Default)]
pub struct Options {
    pub is_traced: bool,
    pub counts_passes: bool,
}

#[derive(Clone)]
pub enum Entry {
    Waiting(Instance),
    Lowered(Rc<Function>),
}

/// A rule, a constructor or a constructor's method, as some calls use it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    pub id: Id,
    pub method: Option<Name>,
    pub types: Vec<Type>,
    /// The positions of the parameters that take their defaults.
    pub omitted: Vec<usize>,
}

/// Where an item's ranges count from.
#[derive(Clone)]
pub struct Origin {
    pub source: Arc<Source>,
    pub offset: TextSize,
}

#[derive(Clone)]
pub struct Global {
    pub ty: Type,
    pub cell: Word,
    /// Whether its declaration has run.
    pub is_declared: bool,
}

impl Origin {
    /// The `;` that an input may leave out is past the end of its text.
    pub fn site(&self, range: TextRange) -> Site {
        let at = |offset: TextSize| self.source.text.floor_char_boundary((self.offset + offset).into());
        Site { source: self.source.clone(), range: at(range.start())..at(range.end()) }
    }
}

/// An item's own rule, or one of its methods.
pub fn rule<'a>(item: &'a Item, method: Option<&str>) -> Option<&'a Rule> {
    let (own, methods) = match item {
        Item::Rule(_, rule) => (Some(&**rule), &[][..]),
        Item::Constructor(_, constructor) => (Some(&constructor.rule), &constructor.methods[..]),
        Item::Trait(_, methods) => (None, &methods[..]),
        Item::Statements(_) => (None, &[][..]),
    };
    method.map_or(own, |name| methods.iter().find(|it| *it.name == *name))
}

impl Catalogue {
    /// Takes on a program that goes on from the last. Functions that values hold stay good.
    pub fn load(&mut self, items: impl Iterator<Item = (Origin, Item)>, options: Options) {
        let named = items.filter_map(|(origin, item)| match &item {
            Item::Rule(id, _) | Item::Constructor(id, _) | Item::Trait(id, _) => Some((id.clone(), (origin, item))),
            Item::Statements(_) => None,
        });
        (self.items, self.options) = (named.collect(), options);
        self.instances.clear();
        self.methods.clear();
    }

    /// None for a rule that so far has only its forward declaration.
    pub fn item(&self, id: &Id) -> Option<(Origin, Item)> {
        self.items.get(id).cloned()
    }

    pub fn items(&self) -> impl Iterator<Item = (&Id, &Item)> {
        self.items.iter().map(|(id, (_, item))| (id, item))
    }

    pub fn instance(&mut self, instance: Instance) -> usize {
        *self.instances.entry(instance).or_insert_with_key(|instance| {
            self.functions.push(Entry::Waiting(instance.clone()));
            self.functions.len() - 1
        })
    }

    /// A constructor or a trait, then its ancestors.
    pub fn lineage(&self, id: &Id) -> Vec<Id> {
        let parent = |id: &Id| match self.items.get(id)? {
            (_, Item::Constructor(_, constructor)) => constructor.parent.clone(),
            _ => None,
        };
        std::iter::successors(Some(id.clone()), parent).take(self.items.len() + 1).collect()
    }

    /// The nearest in a lineage that has this method.
    pub fn owner(&self, id: &Id, method: &str) -> Option<Id> {
        let has_it = |id: &Id| self.items.get(id).is_some_and(|(_, item)| rule(item, Some(method)).is_some());
        self.lineage(id).into_iter().find(has_it)
    }

    pub fn layout(&mut self, id: &Id) -> Rc<Layout> {
        if !self.layouts.contains_key(id) {
            let lineage = self.lineage(id);
            let fields = lineage.iter().rev().flat_map(|id| match self.items.get(id) {
                Some((_, Item::Constructor(_, constructor))) => &constructor.fields[..],
                _ => &[],
            });
            let placed =
                fields.zip(CLASS + 1..).map(|(field, at)| (field.name.clone(), field.ty.clone(), at)).collect();
            self.layouts.insert(id.clone(), Layout::new(placed, lineage, Some(self.classes.len() as Word)).into());
            self.classes.push(id.clone());
        }
        self.layouts[id].clone()
    }

    pub fn selector(&mut self, name: Name, omitted: Vec<usize>) -> usize {
        let selector = (name, omitted);
        self.selectors.iter().position(|it| *it == selector).unwrap_or_else(|| {
            self.selectors.push(selector);
            self.selectors.len() - 1
        })
    }

    /// The function that an object of this class has for a selector.
    pub fn method(&mut self, class: Word, selector: usize) -> usize {
        let key = (class, selector);
        if let Some(&function) = self.methods.get(&key) {
            return function;
        }
        let ((name, omitted), own) = (self.selectors[selector].clone(), &self.classes[class as usize]);
        let id = self.owner(own, &name).unwrap_or_else(|| own.clone());
        let function = self.instance(Instance { id, method: Some(name), types: Vec::new(), omitted });
        self.methods.insert(key, function);
        function
    }

    pub fn global(&mut self, id: &Id, ty: &Type, store: &mut Store) -> &mut Global {
        let new = || Global { ty: ty.clone(), cell: store.add_permanent(0), is_declared: false };
        self.globals.entry(id.clone()).or_insert_with(new)
    }

    /// Drops the variables whose declarations failed, since their names may be declared again with other types.
    pub fn forget_undeclared(&mut self) {
        self.globals.retain(|_, global| global.is_declared);
    }

    /// The module-level variables that the program names, in the order of their first use.
    pub fn globals(&self) -> Vec<(&Id, &Global)> {
        let is_replaced = |id: &Id| {
            let next = Id { repeat: id.repeat + 1, ..id.clone() };
            self.globals.contains_key(&next) || self.items.contains_key(&next)
        };
        let mut named: Vec<_> = self.globals.iter().filter(|(id, _)| id.is_named() && !is_replaced(id)).collect();
        named.sort_by_key(|(_, global)| global.cell);
        named
    }
}
