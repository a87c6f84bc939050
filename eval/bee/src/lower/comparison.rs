//! Comparisons, membership and type tests.

use burin_analysis_bee::tree::{Binary, Comparison, Expr, ExprKind, Link, System};
use burin_analysis_bee::types::{Fixed, Type};

use super::{Given, Lowerer, Operand, item};
use crate::code::{Arithmetic, Kind, Op, Register, Test};
use crate::number::{Span, fraction};
use crate::service::Service;

/// A scalar is compared with each item of a literal that has no more than this, so that the collection is never made.
const MOST_COMPARED: usize = 32;

impl Lowerer<'_> {
    /// An operand of a link. Only `is` can tell a constant from its copy.
    pub(super) fn comparand<'e>(&mut self, expr: &'e Expr, link: &Link) -> Given<'e> {
        self.given(expr, if link.comparison == Comparison::Is { Self::value } else { Self::read })
    }

    /// Whether a link holds, and its operand for the next.
    pub(super) fn link<'e>(&mut self, left: Given, link: &'e Link) -> (Register, Given<'e>) {
        use Comparison::*;
        let operand = self.comparand(&link.operand, link);
        let is_reversed = matches!(link.comparison, Greater | GreaterEqual | Superset | Divides);
        let (left, right) = if is_reversed { (operand.clone(), left) } else { (left, operand.clone()) };
        let holds = match link.comparison {
            Equal => self.relate(Test::Equal, left, right),
            NotEqual => self.relate(Test::NotEqual, left, right),
            Less | Greater => self.relate(Test::Less, left, right),
            LessEqual | GreaterEqual => self.relate(Test::LessEqual, left, right),
            Identical | NotIdentical => self.identical(left, right),
            Divides => self.is_multiple(left, right),
            Near | NotNear => {
                let ([x, y], types) = self.pair(left, right);
                let tolerance = match &link.tolerance {
                    Some(tolerance) => self.value_as(tolerance, &Type::Real),
                    None => self.read_system(System::Precision, &Type::Real),
                };
                self.serve(Service::Near(types), &[x, y, tolerance])
            }
            Is | Subset | Superset => {
                let (words, types) = self.pair(left, right);
                self.serve(if link.comparison == Is { Service::Is } else { Service::Subset(types) }, &words)
            }
        };
        (if matches!(link.comparison, NotIdentical | NotNear) { self.not(holds) } else { holds }, operand)
    }

    fn pair(&mut self, left: Given, right: Given) -> ([Register; 2], [Type; 2]) {
        let (of_left, of_right) = (self.type_of(&left), self.type_of(&right));
        let (left, right) = (self.take_beside(left, &of_right), self.take_beside(right, &of_left));
        ([left.register, right.register], [left.ty, right.ty])
    }

    /// Compares two values exactly, whatever their types.
    pub(super) fn relate(&mut self, test: Test, left: Given, right: Given) -> Register {
        let (words @ [x, y], types) = self.pair(left, right);
        let (kinds, are_scalars) = (types.each_ref().map(Kind::of), types.iter().all(Type::is_scalar));
        if !are_scalars && matches!(test, Test::Equal | Test::NotEqual) {
            let is_equal = self.serve(Service::Equal(types), &words);
            return if test == Test::Equal { is_equal } else { self.not(is_equal) };
        }
        let is_alike = are_scalars && fraction(&types[0]) == fraction(&types[1]);
        if is_alike && kinds[0] == kinds[1] {
            return self.test(test, kinds[0], x, y);
        }
        if is_alike && !kinds.contains(&Kind::Real) {
            return self.relate_signs(test, x, y, kinds[0] == Kind::Signed);
        }
        let (holds, end) = (self.code.temporary(false), self.code.label());
        let decide = |this: &mut Self, kind, left, right| this.push(Op::Compare { test, kind, to: holds, left, right });
        if are_scalars && kinds.contains(&Kind::Real) {
            // Rounding keeps the order of two numbers, unless it makes them equal.
            let [x, y] =
                [0, 1].map(|at| self.convert(Operand { register: words[at], ty: types[at].clone() }, &Type::Real));
            decide(self, Kind::Real, x, y);
            let are_equal = self.test(Test::Equal, Kind::Real, x, y);
            self.jump_if(are_equal, false, end);
        }
        let (order, zero) = (self.serve(Service::Order(types), &words), self.word(0));
        decide(self, Kind::Signed, order, zero);
        self.code.place(end);
        holds
    }

    /// A signed and an unsigned word are read alike, unless the unsigned one has its top bit set and so is the greater.
    fn relate_signs(&mut self, test: Test, x: Register, y: Register, is_first_signed: bool) -> Register {
        let (holds, zero, end) = (self.test(test, Kind::Signed, x, y), self.word(0), self.code.label());
        let has_top_bit = self.test(Test::Less, Kind::Signed, if is_first_signed { y } else { x }, zero);
        self.jump_if(has_top_bit, false, end);
        let word = Kind::Unsigned.holds(test, (!is_first_signed).into(), is_first_signed.into()).into();
        self.push(Op::Constant { to: holds, word });
        self.code.place(end);
        holds
    }

    /// Objects are equal only if their constructors are the same, so their types needn't be.
    fn identical(&mut self, left: Given, right: Given) -> Register {
        let kind = |ty: Type| (!matches!(ty, Type::Object(_) | Type::Trait(_))).then(|| ty.kind());
        if kind(self.type_of(&left)) == kind(self.type_of(&right)) {
            return self.relate(Test::Equal, left, right);
        }
        self.take_to_read(left);
        self.take_to_read(right);
        self.word(0)
    }

    fn is_multiple(&mut self, dividend: Given, divisor: Given) -> Register {
        let ty = wider(&self.type_of(&dividend), &self.type_of(&divisor));
        let (rest, zero) = (self.arithmetic(Binary::Remainder, dividend, divisor, &ty), self.constant(0, &ty));
        self.test(Test::Equal, Kind::of(&ty), rest, zero)
    }

    pub(super) fn member(&mut self, value: Given, within: &Expr) -> Register {
        let (value, of_within) = (self.take_to_read(value), self.ty(within));
        let item = item(&of_within);
        if let ExprKind::Range(_, _, ends, None) = within.kind
            && (value.ty.is_integer() || !item.is_integer())
        {
            let [from, to, ..] =
                self.range_words(within).map(|register| Given::Held(Operand { register, ty: item.clone() }));
            let test = |is_skipped| if is_skipped { Test::Less } else { Test::LessEqual };
            let is_above = self.relate(test(ends.skips_first), from, Given::Held(value.clone()));
            let is_below = self.relate(test(ends.skips_last), Given::Held(value), to);
            return self.binary(Arithmetic::And, Kind::Unsigned, is_above, is_below);
        }
        if let ExprKind::Items(items) = &within.kind
            && item.is_scalar()
            && items.len() <= MOST_COMPARED
        {
            return self.is_among(value, items, item);
        }
        let within = self.read(within);
        self.serve(Service::Member([value.ty, within.ty]), &[value.register, within.register])
    }

    fn is_among(&mut self, value: Operand, items: &[Expr], ty: &Type) -> Register {
        let mut found = self.word(0);
        for item in items {
            let item = Given::Held(Operand { register: self.value_as(item, ty), ty: ty.clone() });
            let is_equal = self.relate(Test::Equal, Given::Held(value.clone()), item);
            found = self.binary(Arithmetic::Or, Kind::Unsigned, found, is_equal);
        }
        found
    }

    pub(super) fn type_test(&mut self, value: &Expr, wanted: &Type) -> Register {
        let Operand { register, ty } = self.read(value);
        match (ty.base(), wanted) {
            (own, Type::Domain(domain)) if *own == domain.base || (own.is_number() && domain.base.is_number()) => {
                self.serve(Service::InDomain(ty.clone(), Span::of_domain(domain)), &[register])
            }
            (Type::Object(_) | Type::Trait(_), Type::Object(id) | Type::Trait(id)) => {
                self.serve(Service::IsA(id.clone()), &[register])
            }
            (own, _) => self.word(own.is_same(wanted).into()),
        }
    }
}

/// The type in which two numbers are divided.
fn wider(left: &Type, right: &Type) -> Type {
    match (left.base(), right.base()) {
        (Type::Fixed(x), Type::Fixed(y)) => {
            let fraction = x.fraction.max(y.fraction);
            Type::Fixed(Fixed { whole: x.whole.max(y.whole).min(63 - fraction), fraction })
        }
        (ty @ Type::Fixed(_), _) | (_, ty @ Type::Fixed(_)) => ty.clone(),
        (Type::Real, _) | (_, Type::Real) => Type::Real,
        (Type::Natural, Type::Natural | Type::Untyped) | (Type::Untyped, Type::Natural) => Type::Natural,
        _ => Type::Integer,
    }
}
