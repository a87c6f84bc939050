//! Lowering the typed tree to register code, one function at a time.
//!
//! A generic rule is lowered for each list of type arguments, so every type is known here. This is also where each
//! value is converted to the type that receives it.

mod arithmetic;
mod assign;
mod builder;
mod call;
mod collection;
mod comparison;
mod convert;
mod expr;
mod library;
mod loops;
mod rule;
mod statement;
mod trial;
mod variable;
mod watch;

use builder::{Builder, Label};
use burin_analysis_bee::tree::{Expr, Local, Slot};
use burin_analysis_bee::types::Type;
use burin_syntax_core::TextRange;
pub use rule::{instance, statements};
use rustc_hash::FxHashMap;
use variable::{Home, Needs, Spot};

use crate::catalogue::Origin;
use crate::code::{Area, Arithmetic, Kind, Op, Register, Test, Unary, Word};
use crate::fault::Fault;
use crate::machine::World;
use crate::service::Service;

struct Lowerer<'a> {
    world: &'a mut World,
    /// The rule's type arguments.
    types: &'a [Type],
    needs: &'a mut Needs,
    code: Builder,
    scope: Scope<'a>,
    /// Where the ops that are added now come from.
    range: TextRange,
    /// The loops and trials around the current statement, outermost first.
    constructs: Vec<Construct>,
    /// Where `exit` goes.
    exit: Label,
    /// Each result's variable, and the register that hands it over.
    results: Vec<(Slot, Register)>,
    /// `self`
    receiver: Option<Slot>,
    watch: watch::Watch,
}

/// The variables of a rule, or of the trait's method whose contracts it keeps.
struct Scope<'a> {
    is_trait: bool,
    origin: Origin,
    locals: &'a [Local],
    homes: FxHashMap<Spot, Home>,
    /// In a lambda, the outer variables that it has read so far.
    captures: Option<Vec<Spot>>,
}

enum Construct {
    Loop { stop: Label, next: Label, redo: Label },
    Trial(trial::Guard),
}

/// A value that has been computed.
#[derive(Clone)]
struct Operand {
    register: Register,
    ty: Type,
}

/// A value that may be still to compute. A literal stays so until the type that receives it is known.
#[derive(Clone)]
enum Given<'e> {
    Expr(&'e Expr),
    Held(Operand),
}

impl Lowerer<'_> {
    fn ty(&self, expr: &Expr) -> Type {
        self.concrete(&expr.ty)
    }

    fn concrete(&self, ty: &Type) -> Type {
        if self.types.is_empty() { ty.clone() } else { ty.substitute(self.types) }
    }

    /// Does some lowering whose ops come from this range.
    fn at<T>(&mut self, range: TextRange, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.range, range);
        let result = work(self);
        self.range = outer;
        result
    }

    fn push(&mut self, op: Op) {
        self.code.push(op, self.scope.origin.site(self.range));
    }

    /// Adds an op that gives a value.
    fn define(&mut self, is_real: bool, op: impl FnOnce(Register) -> Op) -> Register {
        let to = self.code.temporary(is_real);
        self.push(op(to));
        to
    }

    fn word(&mut self, word: Word) -> Register {
        self.define(false, |to| Op::Constant { to, word })
    }

    fn constant(&mut self, word: Word, ty: &Type) -> Register {
        self.define(is_real(ty), |to| Op::Constant { to, word })
    }

    /// A register's present value, whatever becomes of the register.
    fn hold(&mut self, from: Register) -> Register {
        self.define(self.code.is_real(from), |to| Op::Move { to, from })
    }

    fn unary(&mut self, op: Unary, from: Register) -> Register {
        self.define(op != Unary::Truncate, |to| Op::Unary { op, to, from })
    }

    fn binary(&mut self, op: Arithmetic, kind: Kind, left: Register, right: Register) -> Register {
        self.define(kind == Kind::Real, |to| Op::Binary { op, kind, to, left, right })
    }

    fn test(&mut self, test: Test, kind: Kind, left: Register, right: Register) -> Register {
        self.define(false, |to| Op::Compare { test, kind, to, left, right })
    }

    fn not(&mut self, holds: Register) -> Register {
        let zero = self.word(0);
        self.test(Test::Equal, Kind::Unsigned, holds, zero)
    }

    /// Adds to a counter, with no check.
    fn step(&mut self, counter: Register, by: Register) {
        self.push(Op::Binary {
            op: Arithmetic::WrappingAdd,
            kind: Kind::Signed,
            to: counter,
            left: counter,
            right: by,
        });
    }

    /// A word of a record, a lambda or a range.
    fn part(&mut self, table: Register, at: usize, ty: &Type) -> Register {
        self.load_word(table, Area::Part(at), ty)
    }

    /// A part, or what a cell holds.
    fn load_word(&mut self, table: Register, area: Area, ty: &Type) -> Register {
        let index = self.index_of(area);
        self.define(is_real(ty), |to| Op::Load { to, table, index, area })
    }

    fn store_word(&mut self, table: Register, area: Area, value: Register) {
        let index = self.index_of(area);
        self.push(Op::Store { table, index, value, area });
    }

    fn index_of(&mut self, area: Area) -> Register {
        self.word(if let Area::Part(at) = area { at as Word } else { 0 })
    }

    /// A service that gives no real.
    fn serve(&mut self, service: Service, arguments: &[Register]) -> Register {
        self.serve_as(&Type::Integer, service, arguments)
    }

    fn serve_as(&mut self, ty: &Type, service: Service, arguments: &[Register]) -> Register {
        self.define(is_real(ty), |to| Op::Serve { to, service: service.into(), arguments: arguments.into() })
    }

    fn fail(&mut self, fault: Fault) -> Register {
        self.serve(Service::Fail(fault), &[])
    }

    fn jump(&mut self, target: Label) {
        self.push(Op::Jump(target.0));
    }

    fn jump_if(&mut self, condition: Register, is: bool, target: Label) {
        self.push(Op::JumpIf { condition, is, target: target.0 });
    }

    /// Adds a place where the run can be stopped, for a jump back to somewhere that isn't the start of a loop.
    fn land(&mut self) {
        let end = self.code.label();
        self.push(Builder::landing(end));
        self.code.place(end);
    }

    /// Jumps to a label that is inside only so many constructs, by way of the `final` of each trial that this leaves.
    fn leave(&mut self, depth: usize, target: Label) {
        for at in (depth..self.constructs.len()).rev() {
            if self.leave_trial(at, depth, target) {
                return;
            }
        }
        self.jump(target);
    }
}

fn is_real(ty: &Type) -> bool {
    Kind::of(ty) == Kind::Real
}

/// The type of the elements or keys of a value that has some.
fn item(ty: &Type) -> &Type {
    ty.item().unwrap_or(ty)
}
