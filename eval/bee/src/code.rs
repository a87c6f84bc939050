//! Register code. Types are gone from its common steps, and the rest are [`Service`]s that carry the types they need.

use std::cell::Cell;

use burin_analysis_bee::tree::{Id, Name};
use burin_analysis_bee::types::Type;
use burin_eval_core::Site;
use burin_jit::Storage;
pub use burin_jit::Test;

use crate::number::Conversion;
use crate::service::Service;
use crate::store::Packing;
use crate::trace::Opening;

/// A number's bits, a fixed-point number's count of steps, a code point, 0 or 1, or a handle.
pub type Word = u64;

/// A position in a call's frame.
pub type Register = usize;

pub struct Function {
    /// Its position in the catalogue.
    pub id: usize,
    /// Empty for module-level code.
    pub name: Name,
    /// Its arguments go in its first registers.
    pub parameters: usize,
    /// For each register, whether it holds reals.
    pub reals: Vec<bool>,
    pub ops: Vec<Op>,
    /// Where each op comes from.
    pub sites: Vec<Site>,
    /// For each op, where a failure in it goes, if it is in a trial.
    pub handlers: Vec<Option<usize>>,
    /// The registers of its results.
    pub results: Box<[Register]>,
    /// Its rule, if that holds a bare `yield`.
    pub coroutine: Option<Id>,
}

pub enum Op {
    Constant {
        to: Register,
        word: Word,
    },
    Move {
        to: Register,
        from: Register,
    },
    Unary {
        op: Unary,
        to: Register,
        from: Register,
    },
    Binary {
        op: Arithmetic,
        kind: Kind,
        to: Register,
        left: Register,
        right: Register,
    },
    Compare {
        test: Test,
        kind: Kind,
        to: Register,
        left: Register,
        right: Register,
    },
    /// A conversion that keeps the word as it is, and fails unless that is at most `span` above `low`.
    Within {
        value: Register,
        low: Word,
        span: Word,
        conversion: Box<Conversion>,
    },
    Length {
        to: Register,
        table: Register,
        area: Area,
    },
    Load {
        to: Register,
        table: Register,
        index: Register,
        area: Area,
    },
    Store {
        table: Register,
        index: Register,
        value: Register,
        area: Area,
    },
    Serve {
        to: Register,
        service: Box<Service>,
        arguments: Box<[Register]>,
    },
    Jump(usize),
    JumpIf {
        condition: Register,
        is: bool,
        target: usize,
    },
    /// The start of a function or a loop, which lasts until `end`. Every cycle passes one, so this is where a run is
    /// stopped, and where compiled code takes over once it has been reached often.
    Landing {
        end: usize,
        visits: Cell<u32>,
        /// A signed word that only rises from one pass to the next.
        counter: Option<Register>,
    },
    Call {
        callee: Callee,
        arguments: Box<[Register]>,
        results: Box<[Register]>,
    },
    Return,
    /// Queues a job, with the list that takes its result, or else starts a coroutine.
    Begin {
        callee: Callee,
        arguments: Box<[Register]>,
        delivery: Option<(Register, Box<Conversion>)>,
    },
    /// Runs the next job and comes back, until there is none.
    Wait,
    Pull {
        to: Register,
        rule: Box<Id>,
    },
    Yield,
    /// Ends the traced steps of this call that are nested this deep or deeper, and may start one.
    Mark {
        nesting: usize,
        opening: Option<Box<Opening>>,
    },
}

/// The kind of place that a load or a store reaches. A store can change only the places of its own kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Area {
    Elements(Packing),
    /// This position in a record, a lambda or a range.
    Part(usize),
    /// A variable's cell, with its handle if that is fixed.
    Cell(Option<Word>),
}

#[derive(Clone, Copy)]
pub enum Callee {
    Known(usize),
    /// The register holds its function's id.
    Lambda(Register),
    /// The register holds the object's class. It has a selector in the catalogue.
    Method(Register, usize),
}

/// How a scalar's word is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Signed,
    Unsigned,
    Real,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    FromSigned,
    FromUnsigned,
    /// A real as a `Z`, rounded towards zero.
    Truncate,
    // The rest take reals and give reals.
    Negate,
    Abs,
    Sqrt,
    Floor,
}

/// Each fails where its result would leave its kind, unless it says that it wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    WrappingAdd,
    Subtract,
    WrappingSubtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Root,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Min,
    Max,
}

impl Function {
    pub fn makes_calls(&self) -> bool {
        self.ops.iter().any(|op| matches!(op, Op::Call { .. }))
    }
}

impl Callee {
    /// The register that decides which function is called.
    pub fn chooser(self) -> Option<Register> {
        if let Self::Lambda(register) | Self::Method(register, _) = self { Some(register) } else { None }
    }
}

impl Area {
    pub fn overlaps(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::Cell(None), Self::Cell(_)) | (Self::Cell(_), Self::Cell(None)))
    }

    pub fn storage(self) -> Storage {
        if let Self::Elements(packing) = self { packing.storage() } else { Storage::I64 }
    }
}

impl Kind {
    pub fn of(ty: &Type) -> Self {
        match ty.base() {
            Type::Real => Self::Real,
            Type::Untyped | Type::Integer | Type::Fixed(_) => Self::Signed,
            _ => Self::Unsigned,
        }
    }

    /// A word that orders as the value does. The two zeros of the reals become one.
    pub fn rank(self, word: Word) -> Word {
        match self {
            Self::Unsigned => word,
            Self::Real if word > SIGN => !word,
            Self::Real => word | SIGN,
            Self::Signed => word ^ SIGN,
        }
    }

    #[inline]
    pub fn holds(self, test: Test, left: Word, right: Word) -> bool {
        let (left, right) = (self.rank(left), self.rank(right));
        match test {
            Test::Equal => left == right,
            Test::NotEqual => left != right,
            Test::Less => left < right,
            Test::LessEqual => left <= right,
        }
    }

    /// The value that has this rank.
    pub fn ranked(self, rank: Word) -> Word {
        match self {
            Self::Unsigned => rank,
            Self::Real if rank < SIGN => !rank,
            Self::Real | Self::Signed => rank ^ SIGN,
        }
    }
}

const SIGN: Word = 1 << 63;

impl Op {
    /// The position that it may go on to, other than the next.
    pub fn target(&self) -> Option<usize> {
        match *self {
            Self::Jump(target) | Self::JumpIf { target, .. } => Some(target),
            _ => None,
        }
    }

    pub fn may_change(&self, area: Area) -> bool {
        match self {
            Self::Store { area: stored, .. } => stored.overlaps(area),
            Self::Serve { service, .. } => service.changes_sequences() && matches!(area, Area::Elements(_)),
            _ => matches!(self, Self::Call { .. } | Self::Wait | Self::Pull { .. } | Self::Yield),
        }
    }

    pub fn falls_through(&self) -> bool {
        match self {
            Self::Jump(_) | Self::Return => false,
            Self::Serve { service, .. } => !service.always_fails(),
            _ => true,
        }
    }
}
