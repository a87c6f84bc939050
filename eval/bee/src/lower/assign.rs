//! Places, and the ways of storing in them.

use burin_analysis_bee::tree::{Expr, ExprKind, Library, Store, Target, Variable};
use burin_analysis_bee::types::Type;

use super::{Given, Lowerer, Operand, item};
use crate::code::{Area, Op, Register, Word};
use crate::service::Service;
use crate::store::{Layout, Packing};

/// Somewhere that holds a value, with the parts that name it computed.
pub(super) enum Place<'e> {
    Variable(&'e Variable),
    Field(Register, usize),
    Element {
        table: Register,
        index: Register,
    },
    /// The key has the type that it was written with.
    Entry {
        map: Operand,
        key: Given<'e>,
    },
}

impl Lowerer<'_> {
    pub(super) fn assign(&mut self, targets: &[Target], values: &[Expr]) {
        if let ([target], [value]) = (targets, values) {
            return self.store(target, Given::Expr(value));
        }
        // An earlier store may be to a variable that a later value was read from.
        let held = |this: &mut Self, expr: &Expr| {
            let value = this.value(expr);
            Operand { register: this.hold(value.register), ..value }
        };
        let values: Vec<_> = values.iter().map(|value| self.given(value, held)).collect();
        targets.iter().zip(values.into_iter().cycle()).for_each(|(target, value)| self.store(target, value));
    }

    pub(super) fn store(&mut self, Target { place, store }: &Target, value: Given) {
        let Some(place) = place else { return drop(self.take(value)) };
        self.watch_target(place);
        let ty = self.ty(place);
        match (store, &place.kind) {
            (Store::Share | Store::Copy, ExprKind::Slice(whole, bounds, ends)) => {
                let (value, whole) = (self.take_as(value, item(&ty)), self.value(whole).register);
                let ([whole, from, to], ends) = self.slice_words(whole, bounds.as_deref(), *ends);
                let fill = Service::Fill { ends, copies: *store == Store::Copy && !item(&ty).is_scalar() };
                self.at(place.range, |this| this.serve(fill, &[whole, from, to, value]));
            }
            (Store::Update(..), _) => {
                let place = self.place(place);
                self.store_at(&place, &ty, store, value);
            }
            (Store::Share | Store::Copy, _) => {
                let value = Given::Held(Operand { register: self.take_as(value, &ty), ty: ty.clone() });
                self.at(place.range, |this| {
                    let place = this.place(place);
                    this.store_at(&place, &ty, store, value);
                });
            }
            _ => self.change(place, store, value),
        }
    }

    fn store_at(&mut self, place: &Place, ty: &Type, store: &Store, value: Given) {
        let mut value = match store {
            Store::Update(op, result) => {
                let (old, result) = (Operand { register: self.load(place, ty), ty: ty.clone() }, self.concrete(result));
                let register = self.arithmetic(*op, Given::Held(old), value, &result);
                self.convert(Operand { register, ty: result }, ty)
            }
            _ => self.take_as(value, ty),
        };
        if *store == Store::Copy {
            value = self.copy(value, ty);
        }
        match place {
            Place::Variable(variable) => self.write_variable(variable, ty, value),
            Place::Field(record, at) => self.store_word(*record, Area::Part(*at), value),
            &Place::Element { table, index } => {
                self.push(Op::Store { table, index, value, area: Area::Elements(Packing::of(ty)) })
            }
            Place::Entry { map, key } => {
                let key = self.take_as(key.clone(), item(&map.ty));
                self.serve(Service::Insert, &[map.register, key, value]);
            }
        }
    }

    /// The forms that change a collection or a text for all who hold it.
    fn change(&mut self, place: &Expr, store: &Store, value: Given) {
        let ty = self.ty(place);
        let (item, is_character) = (item(&ty), *self.type_of(&value).base() == Type::Character);
        let (service, value) = match (store, &ty) {
            (Store::Add, Type::Text) if !is_character => (Service::Extend, self.take_as(value, &ty)),
            (Store::Add, Type::Set(_)) => (Service::Insert, self.take_as(value, item)),
            (Store::Add, _) => (Service::Push, self.take_as(value, item)),
            (Store::Remove, _) => (Service::Remove, self.take_as(value, item.base())),
            (Store::Prepend, _) => (Service::Prepend, self.take_as(value, item)),
            (Store::Grow, _) => (Service::Grow, self.count(value)),
            (Store::DropFirst, _) => (Service::DropFirst, self.count(value)),
            (Store::DropLast, _) => (Service::DropLast, self.count(value)),
            _ => (Service::Extend, self.take(value).register),
        };
        let mut words = vec![self.value(place).register, value];
        words.extend((*store == Store::Grow).then(|| self.zero(item)));
        self.serve(service, &words);
    }

    fn place<'e>(&mut self, expr: &'e Expr) -> Place<'e> {
        let whole = match &expr.kind {
            ExprKind::Variable(variable) => return Place::Variable(variable),
            ExprKind::Index(whole, _) | ExprKind::Field(whole, _) => whole,
            ExprKind::Library(_, arguments) => &arguments[0],
            _ => expr,
        };
        let whole = self.value(whole);
        self.place_in(whole, expr)
    }

    /// The part of a value that an index, a field, `first` or `last` names.
    pub(super) fn place_in<'e>(&mut self, whole: Operand, expr: &'e Expr) -> Place<'e> {
        let index = match (&expr.kind, &whole.ty) {
            (ExprKind::Index(_, key), Type::Map(..)) => {
                return Place::Entry { key: self.given(key, Self::read), map: whole };
            }
            (ExprKind::Field(_, name), ty) => {
                let at = match ty {
                    Type::Object(id) => self.world.catalogue.layout(id).position(name),
                    _ => Layout::of_record(ty).position(name),
                };
                return Place::Field(whole.register, at.expect("the checker found this field"));
            }
            (ExprKind::Index(_, index), _) => self.count(Given::Expr(index)),
            (ExprKind::Library(Library::Last, _), _) => self.word(-1i64 as Word),
            _ => self.word(0),
        };
        Place::Element { table: whole.register, index }
    }

    pub(super) fn load(&mut self, place: &Place, ty: &Type) -> Register {
        match place {
            Place::Variable(variable) => self.read_variable(variable, ty),
            Place::Field(record, at) => self.part(*record, *at, ty),
            Place::Element { table, index } => self.element(*table, *index, ty),
            Place::Entry { map, key } => {
                let of_key = item(&map.ty).base();
                let key = self.take_as(key.clone(), of_key);
                self.serve_as(ty, Service::Find(of_key.clone()), &[map.register, key])
            }
        }
    }
}
