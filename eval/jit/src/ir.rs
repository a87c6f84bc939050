//! Functions of single numbers, in which each instruction defines one typed value. The builder checks the types.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    I32,
    I64,
    F32,
    F64,
}

/// The result of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Abs,
    /// Floats.
    Floor,
    /// Floats.
    Sqrt,
    /// Booleans.
    Not,
}

/// Integers wrap, and floats follow IEEE with no fused multiply-add.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// Floats.
    Divide,
    /// These three take Booleans or integers.
    And,
    Or,
    Xor,
}

/// Only `NotEqual` holds for a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Equal,
    NotEqual,
    Less,
    LessEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Instruction {
    Parameter(usize),
    /// The bits of an `f64`, which is converted to the value's type.
    Constant(u64),
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
    Test(Test, Value, Value),
    Select(Value, Value, Value),
    /// A step of a procedure defines it.
    External,
}

/// Its result is its last value. Equal functions compile alike, so one can be the key of a cache.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Function {
    pub(crate) body: Vec<(Type, Instruction)>,
    pub(crate) parameters: usize,
}

impl Type {
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

impl Function {
    pub fn parameter(&mut self, of: Type) -> Value {
        self.parameters += 1;
        self.push(of, Instruction::Parameter(self.parameters - 1))
    }

    /// A number that is part of the code. One that may differ between runs should be a parameter.
    pub fn constant(&mut self, of: Type, value: f64) -> Value {
        assert_ne!(of, Type::Bool);
        self.push(of, Instruction::Constant(value.to_bits()))
    }

    pub fn unary(&mut self, op: Unary, y: Value) -> Value {
        let of = self.type_of(y);
        assert!(match op {
            Unary::Negate | Unary::Abs => of != Type::Bool,
            Unary::Floor | Unary::Sqrt => of.is_float(),
            Unary::Not => of == Type::Bool,
        });
        self.push(of, Instruction::Unary(op, y))
    }

    pub fn binary(&mut self, op: Binary, x: Value, y: Value) -> Value {
        let of = self.shared_type(x, y);
        assert!(match op {
            Binary::Add | Binary::Subtract | Binary::Multiply => of != Type::Bool,
            Binary::Divide => of.is_float(),
            Binary::And | Binary::Or | Binary::Xor => !of.is_float(),
        });
        self.push(of, Instruction::Binary(op, x, y))
    }

    pub fn test(&mut self, test: Test, x: Value, y: Value) -> Value {
        assert_ne!(self.shared_type(x, y), Type::Bool);
        self.push(Type::Bool, Instruction::Test(test, x, y))
    }

    pub fn select(&mut self, condition: Value, then: Value, otherwise: Value) -> Value {
        assert_eq!(self.type_of(condition), Type::Bool);
        self.push(self.shared_type(then, otherwise), Instruction::Select(condition, then, otherwise))
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.body[value.0].0
    }

    /// The instructions that compute.
    pub fn size(&self) -> usize {
        self.body.iter().filter(|(_, it)| !matches!(it, Instruction::Parameter(_) | Instruction::Constant(_))).count()
    }

    fn shared_type(&self, x: Value, y: Value) -> Type {
        assert_eq!(self.type_of(x), self.type_of(y));
        self.type_of(x)
    }

    pub(crate) fn push(&mut self, of: Type, instruction: Instruction) -> Value {
        self.body.push((of, instruction));
        Value(self.body.len() - 1)
    }
}
