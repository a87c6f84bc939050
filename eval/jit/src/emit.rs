//! Translating a function to Cranelift, for single numbers or for vectors of them.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, types};
use cranelift_frontend::FunctionBuilder;

use crate::ir::Instruction;
use crate::{Binary, Function, Test, Type, Unary};

/// The machine type of `lanes` numbers.
pub fn machine_type(of: Type, lanes: u32) -> ir::Type {
    let one = match of {
        Type::Bool => types::I8,
        Type::I32 => types::I32,
        Type::I64 => types::I64,
        Type::F32 => types::F32,
        Type::F64 => types::F64,
    };
    one.by(lanes).unwrap_or(one)
}

pub fn constant(builder: &mut FunctionBuilder<'_>, of: Type, lanes: u32, value: f64) -> ir::Value {
    let one = match of {
        Type::F32 => builder.ins().f32const(value as f32),
        Type::F64 => builder.ins().f64const(value),
        Type::I32 => builder.ins().iconst(types::I32, i64::from(value as i32 as u32)),
        Type::Bool | Type::I64 => builder.ins().iconst(machine_type(of, 1), value as i64),
    };
    if lanes == 1 { one } else { builder.ins().splat(machine_type(of, lanes), one) }
}

/// The values of a function that need no computing, so that a loop can make them before it starts.
pub fn constants(builder: &mut FunctionBuilder<'_>, function: &Function, lanes: u32) -> Vec<ir::Value> {
    let constant = |&(of, instruction)| match instruction {
        Instruction::Constant(bits) => Some(constant(builder, of, lanes, f64::from_bits(bits))),
        _ => None,
    };
    function.body.iter().filter_map(constant).collect()
}

/// Emits the body and gives its result. In vectors all numbers have one width, and a Boolean is a mask of that width.
pub fn body(
    builder: &mut FunctionBuilder<'_>,
    function: &Function,
    arguments: &[ir::Value],
    constants: &[ir::Value],
) -> ir::Value {
    let (mut values, mut next_constant) = (Vec::<ir::Value>::new(), 0);
    for &(of, instruction) in &function.body {
        let value = match instruction {
            Instruction::Parameter(index) => arguments[index],
            Instruction::Constant(_) => {
                next_constant += 1;
                constants[next_constant - 1]
            }
            _ => compute(builder, function, of, instruction, |at| values[at.0]),
        };
        values.push(value);
    }
    values[values.len() - 1]
}

/// Emits an instruction that has operands.
pub fn compute(
    builder: &mut FunctionBuilder<'_>,
    function: &Function,
    of: Type,
    instruction: Instruction,
    get: impl Fn(crate::Value) -> ir::Value,
) -> ir::Value {
    match instruction {
        Instruction::Unary(op, y) => unary(builder, op, of, get(y)),
        Instruction::Binary(op, x, y) => binary(builder, op, of, get(x), get(y)),
        Instruction::Test(op, x, y) => test(builder, op, function.type_of(x), get(x), get(y)),
        Instruction::Select(condition, x, y) => select(builder, get(condition), get(x), get(y)),
        Instruction::Parameter(_) | Instruction::Constant(_) | Instruction::External => {
            unreachable!("it has no operands")
        }
    }
}

fn unary(builder: &mut FunctionBuilder<'_>, op: Unary, of: Type, y: ir::Value) -> ir::Value {
    match (op, of.is_float()) {
        (Unary::Negate, true) => builder.ins().fneg(y),
        (Unary::Negate, false) => builder.ins().ineg(y),
        (Unary::Abs, true) => builder.ins().fabs(y),
        (Unary::Abs, false) => builder.ins().iabs(y),
        (Unary::Floor, _) => builder.ins().floor(y),
        (Unary::Sqrt, _) => builder.ins().sqrt(y),
        (Unary::Not, _) if builder.func.dfg.value_type(y).is_vector() => builder.ins().bnot(y),
        (Unary::Not, _) => {
            let one = constant(builder, Type::Bool, 1, 1.0);
            builder.ins().bxor(y, one)
        }
    }
}

pub fn binary(builder: &mut FunctionBuilder<'_>, op: Binary, of: Type, x: ir::Value, y: ir::Value) -> ir::Value {
    match (op, of.is_float()) {
        (Binary::Add, true) => builder.ins().fadd(x, y),
        (Binary::Add, false) => builder.ins().iadd(x, y),
        (Binary::Subtract, true) => builder.ins().fsub(x, y),
        (Binary::Subtract, false) => builder.ins().isub(x, y),
        (Binary::Multiply, true) => builder.ins().fmul(x, y),
        (Binary::Multiply, false) => builder.ins().imul(x, y),
        (Binary::Divide, _) => builder.ins().fdiv(x, y),
        (Binary::And, _) => builder.ins().band(x, y),
        (Binary::Or, _) => builder.ins().bor(x, y),
        (Binary::Xor, _) => builder.ins().bxor(x, y),
    }
}

fn test(builder: &mut FunctionBuilder<'_>, test: Test, of: Type, x: ir::Value, y: ir::Value) -> ir::Value {
    let (float, integer) = match test {
        Test::Equal => (FloatCC::Equal, IntCC::Equal),
        Test::NotEqual => (FloatCC::NotEqual, IntCC::NotEqual),
        Test::Less => (FloatCC::LessThan, IntCC::SignedLessThan),
        Test::LessEqual => (FloatCC::LessThanOrEqual, IntCC::SignedLessThanOrEqual),
    };
    if of.is_float() { builder.ins().fcmp(float, x, y) } else { builder.ins().icmp(integer, x, y) }
}

fn select(builder: &mut FunctionBuilder<'_>, condition: ir::Value, x: ir::Value, y: ir::Value) -> ir::Value {
    let of = builder.func.dfg.value_type(x);
    if !of.is_vector() {
        return builder.ins().select(condition, x, y);
    }
    let is_mask = builder.func.dfg.value_type(condition) == of;
    let mask = if is_mask { condition } else { builder.ins().bitcast(of, MemFlagsData::new(), condition) };
    builder.ins().bitselect(mask, x, y)
}
