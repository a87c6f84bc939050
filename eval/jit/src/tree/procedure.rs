//! Procedures: functions of single numbers with branches, calls, and tables to read and write.
//!
//! Control flow is a tree. After a branch come the steps for when its condition holds, up to one that ends the path,
//! and then the steps for when it doesn't. Anything out of the ordinary *fails*, which undoes the run's writes and hands
//! the work back to the caller, so a procedure needs no way to describe an error.

use crate::ir::Instruction;
use crate::{Function, Type, Value};

pub struct Procedure {
    /// Its values, which any of [`Function`]'s instructions can add to.
    pub function: Function,
    /// Each step, with the number of values that are defined before it.
    pub(crate) steps: Vec<(usize, Step)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// A Boolean as 0 or 1.
    Count,
    ToFloat,
    /// Towards zero, saturating, with 0 for NaN.
    ToInteger,
    /// To the nearest whole float, with ties to even.
    Nearest,
    /// To the nearest 32-bit float, held in 64 bits.
    Single,
    /// To the range of one of the narrow kinds of integer.
    Wrap(Storage),
    /// The same 64 bits as another type.
    Reinterpret(Type),
}

/// How a table holds its items. Every integer is read as an `I64`, and every float as an `F64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Bool,
    U8,
    I16,
    I32,
    I64,
    F32,
    F64,
    /// These can't be written.
    Char,
}

pub(crate) enum Step {
    Integer(i64),
    Convert(Conversion, Value),
    Quotient(Value, Value),
    Load { table: usize, storage: Storage, index: Value },
    Store { table: usize, index: Value, value: Value },
    Ask { site: usize, arguments: [Value; 2], result: Type },
    Call { procedure: usize, arguments: Vec<Value>, results: Vec<Type> },
    Check(Value),
    Branch(Value),
    Return(Vec<Value>),
    Again(Vec<Value>),
    Fail,
}

impl Procedure {
    /// Its parameters must be the first values that are added.
    pub fn new(function: Function) -> Self {
        Self { function, steps: Vec::new() }
    }

    pub fn integer(&mut self, value: i64) -> Value {
        self.define(Step::Integer(value), Type::I64)
    }

    pub fn boolean(&mut self, holds: bool) -> Value {
        let (zero, value) = (self.integer(0), self.integer(holds.into()));
        self.function.test(crate::Test::NotEqual, value, zero)
    }

    pub fn convert(&mut self, conversion: Conversion, value: Value) -> Value {
        let (from, to) = match conversion {
            Conversion::Count => (Type::Bool, Type::I64),
            Conversion::ToFloat | Conversion::Reinterpret(Type::F64) => (Type::I64, Type::F64),
            Conversion::ToInteger | Conversion::Reinterpret(_) => (Type::F64, Type::I64),
            Conversion::Nearest | Conversion::Single => (Type::F64, Type::F64),
            Conversion::Wrap(_) => (Type::I64, Type::I64),
        };
        self.expect(value, from);
        self.define(Step::Convert(conversion, value), to)
    }

    /// Divides integers, rounding towards zero. It fails if the divisor is 0 or ¯1.
    pub fn quotient(&mut self, x: Value, y: Value) -> Value {
        [x, y].into_iter().for_each(|value| self.expect(value, Type::I64));
        self.define(Step::Quotient(x, y), Type::I64)
    }

    /// It fails outside the table.
    pub fn load(&mut self, table: usize, storage: Storage, index: Value) -> Value {
        self.expect(index, Type::I64);
        self.define(Step::Load { table, storage, index }, storage.read_as())
    }

    /// It fails outside the table, or if the table is only for reading.
    pub fn store(&mut self, table: usize, index: Value, value: Value) {
        self.expect(index, Type::I64);
        self.push(Step::Store { table, index, value });
    }

    /// Has the runtime compute a value, and fails if it gives none.
    pub fn ask(&mut self, site: usize, arguments: [Value; 2], result: Type) -> Value {
        self.define(Step::Ask { site, arguments, result }, result)
    }

    /// Calls a procedure by its position in the program.
    pub fn call(&mut self, procedure: usize, arguments: Vec<Value>, results: &[Type]) -> Vec<Value> {
        self.push(Step::Call { procedure, arguments, results: results.to_vec() });
        results.iter().map(|&of| self.function.push(of, Instruction::External)).collect()
    }

    /// Fails unless the condition holds.
    pub fn check(&mut self, condition: Value) {
        self.expect(condition, Type::Bool);
        self.push(Step::Check(condition));
    }

    pub fn branch(&mut self, condition: Value) {
        self.expect(condition, Type::Bool);
        self.push(Step::Branch(condition));
    }

    /// Ends a path with the results.
    pub fn finish(&mut self, results: Vec<Value>) {
        self.push(Step::Return(results));
    }

    /// Ends a path by starting over with new arguments. In the outermost call, a failure undoes nothing before this.
    pub fn again(&mut self, arguments: Vec<Value>) {
        self.push(Step::Again(arguments));
    }

    /// Ends a path in failure.
    pub fn fail(&mut self) {
        self.push(Step::Fail);
    }

    /// The number of its values and steps.
    pub fn size(&self) -> usize {
        self.function.body.len() + self.steps.len()
    }

    pub(crate) fn parameters(&self) -> Vec<Type> {
        self.function.body[..self.function.parameters].iter().map(|(of, _)| *of).collect()
    }

    pub(crate) fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.function.type_of(value)).collect()
    }

    /// The types that it returns. Compiling checks that every path agrees.
    pub(crate) fn results(&self) -> Vec<Type> {
        let returned =
            |(_, step): &(usize, Step)| if let Step::Return(all) = step { Some(self.types(all)) } else { None };
        self.steps.iter().find_map(returned).unwrap_or_default()
    }

    fn expect(&self, value: Value, of: Type) {
        assert_eq!(self.function.type_of(value), of);
    }

    fn push(&mut self, step: Step) {
        self.steps.push((self.function.body.len(), step));
    }

    fn define(&mut self, step: Step, of: Type) -> Value {
        self.push(step);
        self.function.push(of, Instruction::External)
    }
}

impl Storage {
    pub fn read_as(self) -> Type {
        match self {
            Self::Bool => Type::Bool,
            Self::F32 | Self::F64 => Type::F64,
            _ => Type::I64,
        }
    }

    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::U8 => 1,
            Self::I16 => 2,
            Self::I32 | Self::F32 | Self::Char => 4,
            Self::I64 | Self::F64 => 8,
        }
    }
}
