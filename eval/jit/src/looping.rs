//! The loop around a function. Cranelift doesn't vectorise, so this emits an unrolled loop of 128-bit vectors, and a
//! loop of single numbers for the positions that are left.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};
use cranelift_frontend::{FunctionBuilder, Variable};

use crate::ir::Instruction;
use crate::{Binary, Function, Type, emit};

const VECTOR_BYTES: u32 = 16;

/// Copies of the body in one round, which hide the loop's own work and the wait for each sum.
const UNROLL: usize = 4;

/// A function to run at every position. All its numbers have one type, which is that of its result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Loop {
    pub function: Function,
    /// For each parameter, whether it has one value for all positions.
    pub is_uniform: Vec<bool>,
    /// Whether the results are added up, in any order, and not stored.
    pub sums: bool,
}

impl Loop {
    /// The type of its numbers, if it is well formed.
    pub(crate) fn number_type(&self) -> Option<Type> {
        let &(of, _) = self.function.body.last().filter(|(of, _)| *of != Type::Bool)?;
        let fits = |&(own, instruction): &(Type, _)| {
            instruction != Instruction::External
                && (own == of || own == Type::Bool && !matches!(instruction, Instruction::Parameter(_)))
        };
        (self.function.body.iter().all(fits) && self.is_uniform.len() == self.function.parameters).then_some(of)
    }

    /// Emits a function of a table of the arguments' addresses, the result's address, and the number of positions.
    pub(crate) fn emit(&self, builder: &mut FunctionBuilder<'_>, of: Type, address: ir::Type) {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let &[table, out, len] = builder.block_params(entry) else { unreachable!("the signature has three") };
        let size = emit::machine_type(of, 1).bytes();
        let sources = (0..self.function.parameters as i32)
            .map(|index| builder.ins().load(address, MemFlagsData::trusted(), table, index * address.bytes() as i32))
            .collect();
        let (offset, start) = (builder.declare_var(address), builder.ins().iconst(address, 0));
        builder.def_var(offset, start);
        let frame = Frame { of, sources, out, offset, end: builder.ins().imul_imm_s(len, i64::from(size)) };

        let mut partial = self.rounds(builder, &frame, VECTOR_BYTES / size, UNROLL);
        partial.extend(self.rounds(builder, &frame, 1, 1));
        if let Some(sum) = partial.into_iter().reduce(|x, y| emit::binary(builder, Binary::Add, of, x, y)) {
            builder.ins().store(MemFlagsData::trusted(), sum, out, 0);
        }
        builder.ins().return_(&[]);
        builder.seal_all_blocks();
    }

    /// Emits a loop that runs while a whole round fits. Gives its partial sums, if any, as single numbers.
    fn rounds(&self, builder: &mut FunctionBuilder<'_>, frame: &Frame, lanes: u32, copies: usize) -> Vec<ir::Value> {
        let (one, vector) = (emit::machine_type(frame.of, 1), emit::machine_type(frame.of, lanes));
        let unaligned = MemFlagsData::new().with_notrap();
        let constants = emit::constants(builder, &self.function, lanes);
        let mut uniform = |(&source, &is_uniform): (&ir::Value, &bool)| {
            let value = is_uniform.then(|| builder.ins().load(one, unaligned, source, 0))?;
            Some(if lanes == 1 { value } else { builder.ins().splat(vector, value) })
        };
        let uniforms: Vec<_> = frame.sources.iter().zip(&self.is_uniform).map(&mut uniform).collect();
        let sums: Vec<_> = (0..if self.sums { copies } else { 0 }).map(|_| builder.declare_var(vector)).collect();
        let zero = emit::constant(builder, frame.of, lanes, 0.0);
        sums.iter().for_each(|&sum| builder.def_var(sum, zero));

        let [head, body, exit] = [(); 3].map(|()| builder.create_block());
        builder.ins().jump(head, &[]);
        builder.switch_to_block(head);
        let offset = builder.use_var(frame.offset);
        let next = builder.ins().iadd_imm_s(offset, i64::from(vector.bytes()) * copies as i64);
        let fits = builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, next, frame.end);
        builder.ins().brif(fits, body, &[], exit, &[]);

        builder.switch_to_block(body);
        for copy in 0..copies {
            let shift = copy as i32 * vector.bytes() as i32;
            let argument = |(&source, uniform): (&ir::Value, &Option<ir::Value>)| {
                uniform.unwrap_or_else(|| {
                    let at = builder.ins().iadd(source, offset);
                    builder.ins().load(vector, unaligned, at, shift)
                })
            };
            let arguments: Vec<_> = frame.sources.iter().zip(&uniforms).map(argument).collect();
            let result = emit::body(builder, &self.function, &arguments, &constants);
            if let Some(&sum) = sums.get(copy) {
                let before = builder.use_var(sum);
                let after = emit::binary(builder, Binary::Add, frame.of, before, result);
                builder.def_var(sum, after);
            } else {
                let at = builder.ins().iadd(frame.out, offset);
                builder.ins().store(unaligned, result, at, shift);
            }
        }
        builder.def_var(frame.offset, next);
        builder.ins().jump(head, &[]);

        builder.switch_to_block(exit);
        let sums: Vec<_> = sums.into_iter().map(|sum| builder.use_var(sum)).collect();
        match sums.into_iter().reduce(|x, y| emit::binary(builder, Binary::Add, frame.of, x, y)) {
            Some(sum) if lanes > 1 => (0..lanes as u8).map(|lane| builder.ins().extractlane(sum, lane)).collect(),
            sum => sum.into_iter().collect(),
        }
    }
}

/// What both loops share. Offsets are in bytes.
struct Frame {
    of: Type,
    sources: Vec<ir::Value>,
    out: ir::Value,
    offset: Variable,
    end: ir::Value,
}
