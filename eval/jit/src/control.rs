//! Translating a procedure to Cranelift.
//!
//! A compiled procedure takes the address of the run's [`State`] and then its own arguments. It returns whether it
//! succeeded, and then its results. An entry is called from Rust, and keeps both in the state's words instead.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, MemFlagsData, Signature, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;

use crate::emit::{self, machine_type};
use crate::holding::Holding;
use crate::ir::Instruction;
use crate::machine::State;
use crate::procedure::Step;
use crate::tables::{Opened, stored_type, widen};
use crate::{Conversion, Overflowing, Procedure, Storage, Type, Value, Whole};

/// Procedures run only where an address is a word.
pub const WORD: ir::Type = types::I64;

/// `native` is how Rust calls and is called.
pub fn signature(procedure: &Procedure, native: CallConv) -> Signature {
    let all = |first, rest: &[Type]| {
        let rest = rest.iter().filter(|_| !procedure.is_entry).map(|&of| machine_type(of, 1));
        [first].into_iter().chain(rest).map(AbiParam::new).collect()
    };
    Signature {
        params: all(WORD, &procedure.parameters()),
        returns: all(types::I8, procedure.results()),
        call_conv: if procedure.is_entry { native } else { CallConv::Tail },
    }
}

/// The signature of a function that takes so many words and gives nothing.
pub fn taking_words(count: usize, call_conv: CallConv) -> Signature {
    Signature { params: vec![AbiParam::new(WORD); count], returns: Vec::new(), call_conv }
}

pub struct Emitter<'a, 'b> {
    pub builder: &'a mut FunctionBuilder<'b>,
    pub state: ir::Value,
    /// Where a step goes when it fails.
    pub failure: ir::Block,
    /// The slot whose table was used last, with its storage and extent, while nothing can have changed the cache.
    pub last_table: Option<Opened>,
    /// For each block that only one step leads to, the last table at that step.
    inherited: Vec<Option<Option<Opened>>>,
    pub holding: Option<Holding>,
    procedure: &'a Procedure,
    /// Gives the reference for a procedure's position.
    callee: &'a mut dyn FnMut(usize, &mut ir::Function) -> ir::FuncRef,
    native: CallConv,
    /// The block that makes the procedure fail.
    exit: ir::Block,
    blocks: Vec<ir::Block>,
    variables: Vec<cranelift_frontend::Variable>,
    values: Vec<ir::Value>,
}

impl<'a, 'b> Emitter<'a, 'b> {
    pub fn emit(
        builder: &'a mut FunctionBuilder<'b>,
        procedure: &'a Procedure,
        callee: &'a mut dyn FnMut(usize, &mut ir::Function) -> ir::FuncRef,
        native: CallConv,
    ) {
        let given = start(builder);
        let mut block = |is_cold: bool| {
            let block = builder.create_block();
            if is_cold {
                builder.set_cold_block(block);
            }
            block
        };
        let (exit, blocks) = (block(true), procedure.blocks.iter().copied().map(block).collect());
        let variables = procedure.variables.iter().map(|&of| builder.declare_var(machine_type(of, 1))).collect();
        let (state, values) = (given[0], given[1..].to_vec());
        let mut this = Self {
            builder,
            state,
            failure: exit,
            last_table: None,
            inherited: procedure.ways_in().into_iter().map(|ways| (ways == 1).then_some(None)).collect(),
            holding: procedure.holds_tables.then(|| Holding::of(procedure)),
            procedure,
            callee,
            native,
            exit,
            blocks,
            variables,
            values,
        };
        if procedure.is_entry {
            this.read_words(&procedure.parameters());
        }
        if procedure.steps.iter().any(|(_, step)| matches!(step, Step::Call { .. })) {
            let (here, limit) = (
                this.builder.ins().get_stack_pointer(WORD),
                field(this.builder, state, offset_of!(State, stack_limit)),
            );
            let has_room = this.builder.ins().icmp(IntCC::UnsignedLessThan, limit, here);
            this.fail_unless(has_room);
        }
        for (defined, step) in &procedure.steps {
            this.compute_until(*defined);
            this.step(step);
            this.holding.iter_mut().for_each(|it| it.pass(step));
        }
        for block in std::mem::take(&mut this.blocks) {
            if !this.builder.func.layout.is_block_inserted(block) {
                this.builder.switch_to_block(block);
                this.builder.ins().jump(exit, &[]);
            }
        }
        this.builder.switch_to_block(exit);
        let types = [Type::Bool].iter().chain(procedure.results().iter().filter(|_| !procedure.is_entry));
        let zeros: Vec<_> = types.map(|&of| emit::constant(this.builder, of, 1, 0.0)).collect();
        this.builder.ins().return_(&zeros);
        this.builder.seal_all_blocks();
    }

    fn compute_until(&mut self, defined: usize) {
        let function = &self.procedure.function;
        for &(of, instruction) in &function.body[self.values.len()..defined] {
            let values = &self.values;
            let value = match instruction {
                Instruction::Constant(bits) => emit::constant(self.builder, of, 1, f64::from_bits(bits)),
                _ => emit::compute(self.builder, function, of, instruction, |at| values[at.0]),
            };
            self.values.push(value);
        }
    }

    fn step(&mut self, step: &Step) {
        let defined = match *step {
            Step::Integer(value) => {
                let of = self.procedure.function.type_of(Value(self.values.len()));
                self.builder.ins().iconst(machine_type(of, 1), value)
            }
            Step::Convert(conversion, value) => self.convert(conversion, self.get(value)),
            Step::Overflowing(op, x, y) => {
                let (value, overflowed) = self.overflowing(op, self.get(x), self.get(y));
                self.values.push(value);
                overflowed
            }
            Step::Whole(op, x, y) => self.whole(op, self.get(x), self.get(y)),
            Step::Math(f, x, y) => {
                let f = self.builder.ins().iconst(WORD, f as usize as i64);
                self.call_native(f, &[self.get(x), self.get(y)], types::F64)
            }
            Step::Get(variable) => self.builder.use_var(self.variables[variable.0]),
            Step::IsStopped => {
                let flag = fixed_field(self.builder, self.state, offset_of!(State, stop));
                let flag = self.builder.ins().atomic_load(types::I8, MemFlagsData::trusted(), flag);
                self.builder.ins().icmp_imm_s(IntCC::NotEqual, flag, 0)
            }
            Step::Length { slot, storage, axis } => self.length(slot, storage, axis),
            Step::Load(item) => self.load(item),
            _ => return self.control(step),
        };
        self.values.push(defined);
    }

    fn control(&mut self, step: &Step) {
        match *step {
            Step::Ask { .. } | Step::Call { .. } => self.last_table = None,
            Step::Start(block) => self.last_table = self.inherited[block.0].flatten(),
            Step::Branch(_, then, otherwise) => {
                for block in [then, otherwise] {
                    self.inherited[block.0] = self.inherited[block.0].map(|_| self.last_table);
                }
            }
            _ => {}
        }
        match step {
            Step::Set(variable, value) => self.builder.def_var(self.variables[variable.0], self.get(*value)),
            Step::Store(item, value) => self.store(*item, self.get(*value)),
            Step::Ask { site, arguments, results } => {
                self.write_words(arguments);
                let answer = field(self.builder, self.state, offset_of!(State, answer));
                let site = self.builder.ins().iconst(WORD, *site as i64);
                let has_answered = self.call_native(answer, &[self.state, site], types::I8);
                self.fail_unless(has_answered);
                self.read_words(results);
            }
            Step::Call { procedure, arguments, .. } => {
                let (callee, all) = ((self.callee)(*procedure, self.builder.func), self.after(self.state, arguments));
                let call = self.builder.ins().call(callee, &all);
                let results = self.builder.inst_results(call).to_vec();
                self.fail_unless(results[0]);
                self.values.extend(&results[1..]);
            }
            Step::TailCall { procedure, arguments, .. } => {
                let (callee, all) = ((self.callee)(*procedure, self.builder.func), self.after(self.state, arguments));
                self.builder.ins().return_call(callee, &all);
            }
            Step::Check(condition) => self.fail_unless(self.get(*condition)),
            Step::OnFailure(block) => self.failure = self.blocks[block.0],
            Step::Start(block) => self.builder.switch_to_block(self.blocks[block.0]),
            Step::Jump(block) => drop(self.builder.ins().jump(self.blocks[block.0], &[])),
            Step::Branch(condition, then, otherwise) => {
                let condition = self.get(*condition);
                self.builder.ins().brif(condition, self.blocks[then.0], &[], self.blocks[otherwise.0], &[]);
            }
            Step::Return(results) => {
                let succeeded = self.builder.ins().iconst(types::I8, 1);
                if self.procedure.is_entry {
                    self.write_words(results);
                }
                let all = self.after(succeeded, if self.procedure.is_entry { &[] } else { results });
                self.builder.ins().return_(&all);
            }
            _ => drop(self.builder.ins().jump(self.exit, &[])),
        }
    }

    fn convert(&mut self, conversion: Conversion, value: ir::Value) -> ir::Value {
        let builder = &mut *self.builder;
        match conversion {
            Conversion::Count => builder.ins().uextend(WORD, value),
            Conversion::ToFloat => builder.ins().fcvt_from_sint(types::F64, value),
            Conversion::UnsignedToFloat => builder.ins().fcvt_from_uint(types::F64, value),
            Conversion::ToInteger => builder.ins().fcvt_to_sint_sat(WORD, value),
            Conversion::Nearest => builder.ins().nearest(value),
            Conversion::Single => {
                let single = builder.ins().fdemote(types::F32, value);
                widen(builder, single, Storage::F32)
            }
            Conversion::Wrap(storage @ (Storage::U8 | Storage::I16 | Storage::I32)) => {
                let narrow = builder.ins().ireduce(stored_type(storage), value);
                widen(builder, narrow, storage)
            }
            Conversion::Wrap(_) => value,
            Conversion::Reinterpret(Type::F64) => builder.ins().bitcast(types::F64, MemFlagsData::new(), value),
            Conversion::Reinterpret(_) => builder.ins().bitcast(WORD, MemFlagsData::new(), value),
        }
    }

    fn overflowing(&mut self, op: Overflowing, x: ir::Value, y: ir::Value) -> (ir::Value, ir::Value) {
        let add = self.builder.ins();
        match op {
            Overflowing::Add => add.sadd_overflow(x, y),
            Overflowing::Subtract => add.ssub_overflow(x, y),
            Overflowing::Multiply => add.smul_overflow(x, y),
            Overflowing::AddUnsigned => add.uadd_overflow(x, y),
            Overflowing::SubtractUnsigned => add.usub_overflow(x, y),
            Overflowing::MultiplyUnsigned => add.umul_overflow(x, y),
        }
    }

    fn whole(&mut self, op: Whole, x: ir::Value, y: ir::Value) -> ir::Value {
        if matches!(op, Whole::Quotient | Whole::Remainder | Whole::QuotientUnsigned | Whole::RemainderUnsigned)
            && self.known(y).is_none_or(|divisor| divisor <= 0)
        {
            self.fail_unless(y);
            if op == Whole::Quotient {
                let (least, inverted) = (self.builder.ins().bxor_imm_s(x, i64::MIN), self.builder.ins().bnot(y));
                let is_safe = self.builder.ins().bor(least, inverted);
                self.fail_unless(is_safe);
            }
        }
        if let (Whole::Quotient | Whole::Remainder, Some(divisor @ 2..)) = (op, self.known(y)) {
            let quotient = self.divide(x, divisor);
            if op == Whole::Quotient {
                return quotient;
            }
            let multiple = self.builder.ins().imul(quotient, y);
            return self.builder.ins().isub(x, multiple);
        }
        let add = self.builder.ins();
        match op {
            Whole::Quotient => add.sdiv(x, y),
            Whole::Remainder => add.srem(x, y),
            Whole::QuotientUnsigned => add.udiv(x, y),
            Whole::RemainderUnsigned => add.urem(x, y),
            Whole::ShiftLeft => add.ishl(x, y),
            Whole::ShiftRight => add.sshr(x, y),
            Whole::ShiftRightUnsigned => add.ushr(x, y),
            Whole::LessUnsigned => add.icmp(IntCC::UnsignedLessThan, x, y),
            Whole::LessEqualUnsigned => add.icmp(IntCC::UnsignedLessThanOrEqual, x, y),
        }
    }

    /// Divides by multiplying, after Granlund and Montgomery. Cranelift does that only if it optimises everything.
    fn divide(&mut self, x: ir::Value, divisor: i64) -> ir::Value {
        let shift = (divisor - 1).ilog2();
        let reciprocal = self.builder.ins().iconst(WORD, ((1u128 << (64 + shift)) / divisor as u128 + 1) as i64);
        let high = self.builder.ins().smulhi(x, reciprocal);
        let scaled = self.builder.ins().iadd(high, x);
        let floor = self.builder.ins().sshr_imm_s(scaled, i64::from(shift));
        let sign = self.builder.ins().sshr_imm_s(x, 63);
        self.builder.ins().isub(floor, sign)
    }

    /// The value of an integer constant.
    pub fn known(&self, value: ir::Value) -> Option<i64> {
        let dfg = &self.builder.func.dfg;
        match dfg.insts[dfg.value_def(value).inst()?] {
            ir::InstructionData::UnaryImm { imm, .. } => Some(imm.bits()),
            _ => None,
        }
    }

    fn call_native(&mut self, f: ir::Value, arguments: &[ir::Value], result: ir::Type) -> ir::Value {
        let params = arguments.iter().map(|&it| AbiParam::new(self.builder.func.dfg.value_type(it))).collect();
        let signature = Signature { params, returns: vec![AbiParam::new(result)], call_conv: self.native };
        let signature = self.builder.import_signature(signature);
        let call = self.builder.ins().call_indirect(signature, f, arguments);
        self.builder.inst_results(call)[0]
    }

    /// Calls the function at an offset in the state, with the state and two words. See [`State::call_quietly`].
    pub fn call_quietly(&mut self, offset: usize, x: ir::Value, y: ir::Value) {
        let signature = self.builder.import_signature(taking_words(4, CallConv::PreserveAll));
        let [caller, f] = [offset_of!(State, call_quietly), offset].map(|it| field(self.builder, self.state, it));
        self.builder.ins().call_indirect(signature, caller, &[self.state, x, y, f]);
    }

    /// Defines the next values from the state's words.
    fn read_words(&mut self, types: &[Type]) {
        if types.is_empty() {
            return;
        }
        let words = field(self.builder, self.state, offset_of!(State, words));
        for (at, &of) in types.iter().enumerate() {
            let stored = if of == Type::F64 { types::F64 } else { WORD };
            let word = self.builder.ins().load(stored, MemFlagsData::trusted(), words, 8 * at as i32);
            let value = if of == Type::Bool { self.builder.ins().icmp_imm_s(IntCC::NotEqual, word, 0) } else { word };
            self.values.push(value);
        }
    }

    fn write_words(&mut self, values: &[Value]) {
        let words = field(self.builder, self.state, offset_of!(State, words));
        for (at, &value) in values.iter().enumerate() {
            let (is_bit, value) = (self.procedure.function.type_of(value) == Type::Bool, self.get(value));
            let word = if is_bit { self.builder.ins().uextend(WORD, value) } else { value };
            self.builder.ins().store(MemFlagsData::trusted(), word, words, 8 * at as i32);
        }
    }

    /// A block that is as seldom reached as the current one. Otherwise it would be laid out in the middle of a loop.
    pub fn next_block(&mut self) -> ir::Block {
        let next = self.builder.create_block();
        if self.builder.current_block().is_some_and(|it| self.builder.func.layout.is_cold(it)) {
            self.builder.set_cold_block(next);
        }
        next
    }

    /// Goes on in a block that nothing else will jump to.
    pub fn enter(&mut self, block: ir::Block) {
        self.builder.switch_to_block(block);
        self.builder.seal_block(block);
    }

    pub fn go_on_if(&mut self, condition: ir::Value, otherwise: ir::Block) {
        let next = self.next_block();
        self.builder.ins().brif(condition, next, &[], otherwise, &[]);
        self.enter(next);
    }

    pub fn fail_unless(&mut self, condition: ir::Value) {
        self.go_on_if(condition, self.failure);
    }

    pub fn get(&self, value: Value) -> ir::Value {
        self.values[value.0]
    }

    fn after(&self, first: ir::Value, rest: &[Value]) -> Vec<ir::Value> {
        [first].into_iter().chain(rest.iter().map(|&value| self.get(value))).collect()
    }
}

/// Starts a function, and gives its parameters.
pub fn start(builder: &mut FunctionBuilder<'_>) -> Vec<ir::Value> {
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.seal_block(entry);
    builder.block_params(entry).to_vec()
}

/// A field that never changes during a run, so that a loop can read it before it starts.
pub fn fixed_field(builder: &mut FunctionBuilder<'_>, record: ir::Value, offset: usize) -> ir::Value {
    builder.ins().load(WORD, MemFlagsData::trusted().with_readonly().with_can_move(), record, offset as i32)
}

pub fn field(builder: &mut FunctionBuilder<'_>, record: ir::Value, offset: usize) -> ir::Value {
    builder.ins().load(WORD, MemFlagsData::trusted(), record, offset as i32)
}
