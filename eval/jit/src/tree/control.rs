//! Translating a procedure to Cranelift.
//!
//! A compiled procedure takes the address of the run's [`State`], the number of calls that may still nest, and its own
//! arguments. It returns whether it succeeded, and then its results.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, AbiParam, BlockArg, InstBuilder, MemFlagsData, Signature, types};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::FunctionBuilder;

use super::machine::{Extent, Request, State};
use super::procedure::Step;
use super::{Conversion, Procedure, Storage};
use crate::emit::{self, machine_type};
use crate::ir::Instruction;
use crate::{Type, Value};

/// Procedures run only where an address is a word.
pub const WORD: ir::Type = types::I64;

pub fn signature(procedure: &Procedure) -> Signature {
    let each = |types: Vec<Type>| types.into_iter().map(|of| machine_type(of, 1));
    Signature {
        params: [WORD, WORD].into_iter().chain(each(procedure.parameters())).map(AbiParam::new).collect(),
        returns: [types::I8].into_iter().chain(each(procedure.results())).map(AbiParam::new).collect(),
        call_conv: CallConv::Tail,
    }
}

/// Emits the way in from Rust: a function of the state, which holds the arguments and takes the results.
pub fn emit_entry(builder: &mut FunctionBuilder<'_>, first: &Procedure, callee: ir::FuncRef) {
    let state = start(builder)[0];
    let depth = field(builder, state, offset_of!(State, depth));
    let mut arguments = vec![state, depth];
    for (at, of) in first.parameters().into_iter().enumerate() {
        let word = field(builder, state, offset_of!(State, arguments) + 8 * at);
        arguments.push(from_word(builder, word, of));
    }
    let call = builder.ins().call(callee, &arguments);
    let results = builder.inst_results(call).to_vec();
    store_words(builder, state, offset_of!(State, results), &results[1..]);
    builder.ins().return_(&results[..1]);
    builder.seal_all_blocks();
}

pub struct Emitter<'a, 'b> {
    builder: &'a mut FunctionBuilder<'b>,
    procedure: &'a Procedure,
    callees: &'a [ir::FuncRef],
    /// How Rust is called.
    convention: CallConv,
    /// Whether any procedure of the program writes.
    writes: bool,
    state: ir::Value,
    depth: ir::Value,
    /// Where each pass of the procedure starts.
    top: ir::Block,
    failure: ir::Block,
    /// The values that the current path can use.
    values: Vec<Option<ir::Value>>,
    /// For each branch whose other side is still to come, its block and how many values it can use.
    open: Vec<(ir::Block, usize)>,
}

impl<'a, 'b> Emitter<'a, 'b> {
    /// Panics if the procedure uses a value of another path, or leaves a path unfinished.
    pub fn emit(
        builder: &'a mut FunctionBuilder<'b>,
        procedure: &'a Procedure,
        callees: &'a [ir::FuncRef],
        convention: CallConv,
        writes: bool,
    ) {
        let given = start(builder);
        let (top, failure) = (builder.create_block(), builder.create_block());
        let parameters = procedure.parameters().into_iter();
        let values = parameters.map(|of| Some(builder.append_block_param(top, machine_type(of, 1)))).collect();
        let (state, depth) = (given[0], given[1]);
        let mut this = Self {
            builder,
            procedure,
            callees,
            convention,
            writes,
            state,
            depth,
            top,
            failure,
            values,
            open: Vec::new(),
        };
        this.builder.ins().brif(depth, top, &arguments(&given[2..]), failure, &[]);
        this.builder.switch_to_block(top);
        let flag = field(this.builder, state, offset_of!(State, stop));
        let stop = this.builder.ins().atomic_load(types::I8, MemFlagsData::trusted(), flag);
        this.fail_if(stop);
        let mut is_finished = false;
        for (defined, step) in &procedure.steps {
            assert!(!is_finished);
            this.compute_until(*defined);
            is_finished = this.step(step) && !this.start_other_side();
        }
        assert!(is_finished);
        this.emit_failure();
    }

    fn emit_failure(&mut self) {
        self.builder.switch_to_block(self.failure);
        self.builder.set_cold_block(self.failure);
        let types = [Type::Bool].into_iter().chain(self.procedure.results());
        let zeros: Vec<_> = types.map(|of| emit::constant(self.builder, of, 1, 0.0)).collect();
        self.builder.ins().return_(&zeros);
        self.builder.seal_all_blocks();
    }

    fn start_other_side(&mut self) -> bool {
        let Some((block, usable)) = self.open.pop() else { return false };
        self.values[usable..].fill(None);
        self.builder.switch_to_block(block);
        true
    }

    fn compute_until(&mut self, defined: usize) {
        let function = &self.procedure.function;
        for &(of, instruction) in &function.body[self.values.len()..defined] {
            let values = &self.values;
            let value = match instruction {
                Instruction::Constant(bits) => emit::constant(self.builder, of, 1, f64::from_bits(bits)),
                _ => emit::compute(self.builder, function, of, instruction, |at| usable(values, at)),
            };
            self.values.push(Some(value));
        }
    }

    /// Says whether the step ends its path.
    fn step(&mut self, step: &Step) -> bool {
        let defined = match *step {
            Step::Integer(value) => self.builder.ins().iconst(WORD, value),
            Step::Convert(conversion, value) => self.convert(conversion, self.get(value)),
            Step::Quotient(x, y) => {
                let (x, y) = (self.get(x), self.get(y));
                let shifted = self.offset(y, 1);
                let traps = self.compare(IntCC::UnsignedLessThan, shifted, 2);
                self.fail_if(traps);
                self.builder.ins().sdiv(x, y)
            }
            Step::Load { table, storage, index } => self.load(table, storage, self.get(index)),
            Step::Ask { site, arguments: [x, y], result } => {
                self.request(Request::Ask, site, [self.get(x), self.get(y)]);
                let word = field(self.builder, self.state, offset_of!(State, answer));
                from_word(self.builder, word, result)
            }
            _ => return self.control(step),
        };
        self.values.push(Some(defined));
        false
    }

    fn control(&mut self, step: &Step) -> bool {
        match step {
            Step::Store { table, index, value } => {
                self.request(Request::Store, *table, [self.get(*index), self.get(*value)])
            }
            Step::Call { procedure, arguments, .. } => {
                let all = [vec![self.state, self.offset(self.depth, -1)], self.get_all(arguments)].concat();
                let call = self.builder.ins().call(self.callees[*procedure], &all);
                let results = self.builder.inst_results(call).to_vec();
                self.fail_unless(results[0]);
                self.values.extend(results[1..].iter().copied().map(Some));
            }
            Step::Check(condition) => self.fail_unless(self.get(*condition)),
            Step::Branch(condition) => {
                let (condition, other) = (self.get(*condition), self.builder.create_block());
                self.go_on_if(condition, other);
                self.open.push((other, self.values.len()));
            }
            Step::Return(results) => {
                let all = [vec![self.builder.ins().iconst(types::I8, 1)], self.get_all(results)].concat();
                self.builder.ins().return_(&all);
            }
            Step::Again(next) => self.again(&self.get_all(next)),
            _ => drop(self.builder.ins().jump(self.failure, &[])),
        }
        matches!(step, Step::Return(_) | Step::Again(_) | Step::Fail)
    }

    /// The outermost call leaves its new arguments in the state, where the caller takes over from after a failure.
    fn again(&mut self, next: &[ir::Value]) {
        let outermost = field(self.builder, self.state, offset_of!(State, depth));
        let is_outermost = self.builder.ins().icmp(IntCC::Equal, self.depth, outermost);
        let record = self.builder.create_block();
        self.builder.ins().brif(is_outermost, record, &[], self.top, &arguments(next));
        self.builder.switch_to_block(record);
        store_words(self.builder, self.state, offset_of!(State, arguments), next);
        if self.writes {
            self.request(Request::Commit, 0, [self.depth; 2]);
        }
        self.builder.ins().jump(self.top, &arguments(next));
    }

    fn convert(&mut self, conversion: Conversion, value: ir::Value) -> ir::Value {
        let builder = &mut *self.builder;
        match conversion {
            Conversion::Count => builder.ins().uextend(WORD, value),
            Conversion::ToFloat => builder.ins().fcvt_from_sint(types::F64, value),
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
            Conversion::Reinterpret(Type::F64) => from_word(builder, value, Type::F64),
            Conversion::Reinterpret(_) => to_word(builder, value),
        }
    }

    fn load(&mut self, table: usize, storage: Storage, index: ir::Value) -> ir::Value {
        let extent = offset_of!(State, extents) + table * size_of::<Extent>();
        let len = field(self.builder, self.state, extent + offset_of!(Extent, len));
        let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, len);
        self.fail_unless(is_inside);
        let start = field(self.builder, self.state, extent + offset_of!(Extent, start));
        let shift = self.builder.ins().iconst(WORD, i64::from(storage.bytes().ilog2()));
        let offset = self.builder.ins().ishl(index, shift);
        let address = self.builder.ins().iadd(start, offset);
        let item = self.builder.ins().load(stored_type(storage), MemFlagsData::trusted(), address, 0);
        widen(self.builder, item, storage)
    }

    /// Calls back into Rust, and fails if that does.
    fn request(&mut self, request: Request, number: usize, values: [ir::Value; 2]) {
        let (params, returns) = (vec![AbiParam::new(WORD); 5], vec![AbiParam::new(types::I8)]);
        let call_conv = self.convention;
        let signature = self.builder.import_signature(Signature { params, returns, call_conv });
        let serve = field(self.builder, self.state, offset_of!(State, serve));
        let [request, number] = [request as usize, number].map(|it| self.builder.ins().iconst(WORD, it as i64));
        let [x, y] = values.map(|value| to_word(self.builder, value));
        let call = self.builder.ins().call_indirect(signature, serve, &[self.state, request, number, x, y]);
        self.fail_unless(self.builder.inst_results(call)[0]);
    }

    fn go_on_if(&mut self, condition: ir::Value, otherwise: ir::Block) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, next, &[], otherwise, &[]);
        self.builder.switch_to_block(next);
    }

    fn fail_unless(&mut self, condition: ir::Value) {
        self.go_on_if(condition, self.failure);
    }

    fn fail_if(&mut self, condition: ir::Value) {
        let next = self.builder.create_block();
        self.builder.ins().brif(condition, self.failure, &[], next, &[]);
        self.builder.switch_to_block(next);
    }

    fn offset(&mut self, value: ir::Value, by: i64) -> ir::Value {
        let by = self.builder.ins().iconst(WORD, by);
        self.builder.ins().iadd(value, by)
    }

    fn compare(&mut self, test: IntCC, value: ir::Value, with: i64) -> ir::Value {
        let with = self.builder.ins().iconst(WORD, with);
        self.builder.ins().icmp(test, value, with)
    }

    fn get(&self, value: Value) -> ir::Value {
        usable(&self.values, value)
    }

    fn get_all(&self, values: &[Value]) -> Vec<ir::Value> {
        values.iter().map(|&value| self.get(value)).collect()
    }
}

fn usable(values: &[Option<ir::Value>], value: Value) -> ir::Value {
    values[value.0].expect("a value is used only on the path that defined it")
}

/// Starts a function, and gives its parameters.
fn start(builder: &mut FunctionBuilder<'_>) -> Vec<ir::Value> {
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    builder.block_params(entry).to_vec()
}

fn arguments(values: &[ir::Value]) -> Vec<BlockArg> {
    values.iter().copied().map(BlockArg::from).collect()
}

fn field(builder: &mut FunctionBuilder<'_>, state: ir::Value, offset: usize) -> ir::Value {
    builder.ins().load(WORD, MemFlagsData::trusted(), state, offset as i32)
}

fn store_words(builder: &mut FunctionBuilder<'_>, state: ir::Value, offset: usize, values: &[ir::Value]) {
    for (at, &value) in values.iter().enumerate() {
        let word = if builder.func.dfg.value_type(value).bits() == 64 { value } else { to_word(builder, value) };
        builder.ins().store(MemFlagsData::trusted(), word, state, (offset + 8 * at) as i32);
    }
}

fn to_word(builder: &mut FunctionBuilder<'_>, value: ir::Value) -> ir::Value {
    match builder.func.dfg.value_type(value) {
        types::F64 => builder.ins().bitcast(WORD, MemFlagsData::new(), value),
        types::I8 => builder.ins().uextend(WORD, value),
        _ => value,
    }
}

fn from_word(builder: &mut FunctionBuilder<'_>, word: ir::Value, of: Type) -> ir::Value {
    match of {
        Type::F64 => builder.ins().bitcast(types::F64, MemFlagsData::new(), word),
        Type::Bool => {
            let zero = builder.ins().iconst(WORD, 0);
            builder.ins().icmp(IntCC::NotEqual, word, zero)
        }
        _ => word,
    }
}

fn stored_type(storage: Storage) -> ir::Type {
    match storage {
        Storage::Bool | Storage::U8 => types::I8,
        Storage::I16 => types::I16,
        Storage::I32 | Storage::Char => types::I32,
        Storage::I64 => types::I64,
        Storage::F32 => types::F32,
        Storage::F64 => types::F64,
    }
}

fn widen(builder: &mut FunctionBuilder<'_>, item: ir::Value, storage: Storage) -> ir::Value {
    match storage {
        Storage::U8 | Storage::Char => builder.ins().uextend(WORD, item),
        Storage::I16 | Storage::I32 => builder.ins().sextend(WORD, item),
        Storage::F32 => builder.ins().fpromote(types::F64, item),
        Storage::Bool | Storage::I64 | Storage::F64 => item,
    }
}
