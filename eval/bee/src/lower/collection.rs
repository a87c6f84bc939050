//! Making sets, maps and records from their literals, and collections from builders.

use burin_analysis_bee::tree::{Expr, Name, Source};
use burin_analysis_bee::types::Type;

use super::{Lowerer, item};
use crate::code::{Area, Arithmetic, Kind, Op, Register, Test};
use crate::service::Service;
use crate::store::{Layout, Packing};

impl Lowerer<'_> {
    /// A set or a map.
    pub(super) fn keyed<'e>(
        &mut self,
        entries: impl Iterator<Item = (&'e Expr, Option<&'e Expr>)>,
        ty: &Type,
    ) -> Register {
        let keyed = self.zero(ty);
        entries.for_each(|(key, value)| self.insert(keyed, key, value, ty));
        keyed
    }

    fn insert(&mut self, collection: Register, head: &Expr, value: Option<&Expr>, ty: &Type) {
        let holding = self.code.holding();
        let mut words = vec![collection, self.value_as(head, item(ty))];
        if let (Some(value), Type::Map(_, of_value)) = (value, ty) {
            words.push(self.value_as(value, of_value));
        }
        self.serve(Service::Insert, &words);
        self.code.release_to(holding);
    }

    pub(super) fn record(&mut self, fields: &[(Name, Expr)], ty: &Type) -> Register {
        let layout = Layout::of_record(ty);
        let mut words = vec![0; layout.fields.len()];
        for (name, value) in fields {
            if let Some((_, ty, at)) = layout.fields.iter().find(|(it, ..)| it == name) {
                words[*at] = self.value_as(value, ty);
            }
        }
        self.serve(Service::Record(layout.into()), &words)
    }

    pub(super) fn build(&mut self, source: &Source, head: &Expr, value: Option<&Expr>, ty: &Type) -> Register {
        if !matches!(ty, Type::Set(_) | Type::Map(..)) {
            return self.build_array(source, head, item(ty));
        }
        let built = self.zero(ty);
        self.each_kept(source, |this| this.insert(built, head, value, ty));
        built
    }

    /// Nothing sees the array until it is finished, so it grows in strides, and most elements need only a store.
    fn build_array(&mut self, source: &Source, head: &Expr, item: &Type) -> Register {
        let (packing, [used, length]) = (Packing::of(item), [0; 2].map(|it| self.word(it)));
        let table = self.serve(Service::Sequence(packing), &[]);
        self.each_kept(source, |this| {
            let (value, ready) = (this.value_as(head, item), this.code.label());
            let has_room = this.test(Test::Less, Kind::Signed, used, length);
            this.jump_if(has_room, true, ready);
            let [zero, least] = [0, 8].map(|it| this.word(it));
            let more = this.binary(Arithmetic::Max, Kind::Signed, used, least);
            this.serve(Service::Grow, &[table, more, zero]);
            this.step(length, more);
            this.code.place(ready);
            this.push(Op::Store { table, index: used, value, area: Area::Elements(packing) });
            let one = this.word(1);
            this.step(used, one);
        });
        let spare = self.binary(Arithmetic::Subtract, Kind::Signed, length, used);
        self.serve(Service::DropLast, &[table, spare]);
        table
    }

    /// Runs a body at each value of a source that passes its filter.
    fn each_kept(&mut self, source: &Source, body: impl FnOnce(&mut Self)) {
        self.each(source, |this| {
            let skipped = this.code.label();
            source.filter.iter().for_each(|filter| this.branch(filter, false, skipped));
            body(this);
            this.code.place(skipped);
        });
    }
}
