//! Procedures: functions of single numbers with variables, blocks, calls, and tables to read and write.
//!
//! Steps are added to the block that was started last, until one ends it. A value may be used wherever every path has
//! passed through its definition, and a variable carries a number across a join. A step that can fail goes to the block
//! last given to [`Procedure::on_failure`], and until then makes the whole procedure fail.

use crate::ir::Instruction;
use crate::{Function, MAX_AXES, Storage, Test, Type, Unary, Value};

pub struct Procedure {
    /// Its values, which any of [`Function`]'s instructions can add to.
    pub function: Function,
    /// Each step, with the number of values that are defined before it.
    pub(crate) steps: Vec<(usize, Step)>,
    pub(crate) variables: Vec<Type>,
    /// For each block, whether it is seldom reached.
    pub(crate) blocks: Vec<bool>,
    pub(crate) is_entry: bool,
    pub(crate) holds_tables: bool,
    /// The types that it returns, once a path has said. Compiling checks that every path agrees.
    pub(crate) results: Option<Vec<Type>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub(crate) usize);

/// It is zero until it is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// A Boolean as 0 or 1.
    Count,
    ToFloat,
    UnsignedToFloat,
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

/// Arithmetic on integers that says whether it wrapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflowing {
    Add,
    Subtract,
    Multiply,
    AddUnsigned,
    SubtractUnsigned,
    MultiplyUnsigned,
}

/// What only integers can do. Division rounds towards zero, and fails by 0 or where the quotient would overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whole {
    Quotient,
    Remainder,
    QuotientUnsigned,
    RemainderUnsigned,
    /// Shifts take their count modulo 64.
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    /// These two give a Boolean.
    LessUnsigned,
    LessEqualUnsigned,
}

/// A function of floats that compiled code calls directly.
pub type Math = extern "C" fn(f64, f64) -> f64;

/// One item of the table in a slot.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub slot: Value,
    pub storage: Storage,
    pub index: Value,
}

pub(crate) enum Step {
    Integer(i64),
    Convert(Conversion, Value),
    Overflowing(Overflowing, Value, Value),
    Whole(Whole, Value, Value),
    Math(Math, Value, Value),
    Get(Variable),
    Set(Variable, Value),
    IsStopped,
    Length { slot: Value, storage: Storage, axis: Option<usize> },
    Load(Item),
    Store(Item, Value),
    Ask { site: usize, arguments: Vec<Value>, results: Vec<Type> },
    Call { procedure: usize, arguments: Vec<Value>, results: Vec<Type> },
    Check(Value),
    OnFailure(Block),
    Start(Block),
    Jump(Block),
    Branch(Value, Block, Block),
    Return(Vec<Value>),
    TailCall { procedure: usize, arguments: Vec<Value>, results: Vec<Type> },
    Fail,
}

impl Procedure {
    /// One that other procedures can call. Its first block is started.
    pub fn new(parameters: &[Type]) -> Self {
        let mut function = Function::default();
        for &of in parameters {
            function.parameter(of);
        }
        let (steps, variables, blocks) = Default::default();
        Self { function, steps, variables, blocks, is_entry: false, holds_tables: false, results: None }
    }

    /// One that a run can start with. It can't be called, nor make a tail call.
    pub fn entry(parameters: &[Type]) -> Self {
        Self { is_entry: true, ..Self::new(parameters) }
    }

    /// An entry that only calls another procedure.
    pub fn entry_to(procedure: usize, parameters: &[Type], results: &[Type]) -> Self {
        let mut entry = Self::entry(parameters);
        let results = entry.call(procedure, &(0..parameters.len()).map(Value).collect::<Vec<_>>(), results);
        entry.finish(&results);
        entry
    }

    /// Makes it open each table for writing, and hold that until its next ask or call. Using a slot again by the same
    /// value then costs no more than an array does in C, so a loop's tables are best used once before it starts.
    ///
    /// This suits values that are changed in place. It has no axes or tables of any width, and nothing watches its
    /// stores. Its tables of 64 bits may be used as either integers or floats.
    pub fn hold_tables(&mut self) {
        self.holds_tables = true;
    }

    pub fn parameter(&self, at: usize) -> Value {
        assert!(at < self.function.parameters);
        Value(at)
    }

    pub fn integer(&mut self, value: i64) -> Value {
        self.define(Step::Integer(value), Type::I64)
    }

    pub fn boolean(&mut self, holds: bool) -> Value {
        self.define(Step::Integer(holds.into()), Type::Bool)
    }

    pub fn convert(&mut self, conversion: Conversion, value: Value) -> Value {
        use Conversion::*;
        let (from, to) = match conversion {
            Count => (Type::Bool, Type::I64),
            ToFloat | UnsignedToFloat | Reinterpret(Type::F64) => (Type::I64, Type::F64),
            ToInteger | Reinterpret(_) => (Type::F64, Type::I64),
            Nearest | Single => (Type::F64, Type::F64),
            Wrap(_) => (Type::I64, Type::I64),
        };
        self.expect(&[value], from);
        self.define(Step::Convert(conversion, value), to)
    }

    /// The wrapped result, and whether it overflowed.
    pub fn overflowing(&mut self, op: Overflowing, x: Value, y: Value) -> (Value, Value) {
        self.expect(&[x, y], Type::I64);
        (self.define(Step::Overflowing(op, x, y), Type::I64), self.function.push(Type::Bool, Instruction::External))
    }

    pub fn whole(&mut self, op: Whole, x: Value, y: Value) -> Value {
        self.expect(&[x, y], Type::I64);
        let compares = matches!(op, Whole::LessUnsigned | Whole::LessEqualUnsigned);
        self.define(Step::Whole(op, x, y), if compares { Type::Bool } else { Type::I64 })
    }

    pub fn math(&mut self, f: Math, x: Value, y: Value) -> Value {
        self.expect(&[x, y], Type::F64);
        self.define(Step::Math(f, x, y), Type::F64)
    }

    /// Compares an integer with a constant.
    pub fn test(&mut self, test: Test, x: Value, y: i64) -> Value {
        let y = self.integer(y);
        self.function.test(test, x, y)
    }

    pub fn variable(&mut self, of: Type) -> Variable {
        self.variables.push(of);
        Variable(self.variables.len() - 1)
    }

    pub fn get(&mut self, variable: Variable) -> Value {
        self.define(Step::Get(variable), self.variables[variable.0])
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        self.expect(&[value], self.variables[variable.0]);
        self.push(Step::Set(variable, value));
    }

    /// Whether the run's flag is raised. Every loop that can run long should look.
    pub fn is_stopped(&mut self) -> Value {
        self.define(Step::IsStopped, Type::Bool)
    }

    /// Fails if the run's flag is raised.
    pub fn poll(&mut self) {
        let is_stopped = self.is_stopped();
        let goes_on = self.function.unary(Unary::Not, is_stopped);
        self.check(goes_on);
    }

    /// The number of items of the table in a slot. This and the next three fail if it has none in that storage.
    pub fn length(&mut self, slot: Value, storage: Storage) -> Value {
        self.expect(&[slot], Type::I64);
        self.define(Step::Length { slot, storage, axis: None }, Type::I64)
    }

    /// One of the lengths that were given to [`crate::Table::with_shape`].
    pub fn axis(&mut self, slot: Value, storage: Storage, axis: usize) -> Value {
        self.expect(&[slot], Type::I64);
        assert!(axis < MAX_AXES);
        self.define(Step::Length { slot, storage, axis: Some(axis) }, Type::I64)
    }

    /// It fails outside the table.
    pub fn load(&mut self, slot: Value, storage: Storage, index: Value) -> Value {
        self.expect(&[slot, index], Type::I64);
        self.define(Step::Load(Item { slot, storage, index }), storage.read_as())
    }

    /// It fails outside the table, or if the value gives none for writing. Narrow storage wraps or rounds.
    pub fn store(&mut self, slot: Value, storage: Storage, index: Value, value: Value) {
        self.expect(&[slot, index], Type::I64);
        self.expect(&[value], storage.read_as());
        self.push(Step::Store(Item { slot, storage, index }, value));
    }

    /// Calls [`crate::Runtime::answer`], and fails if that does.
    pub fn ask(&mut self, site: usize, arguments: &[Value], results: &[Type]) -> Vec<Value> {
        self.define_all(Step::Ask { site, arguments: arguments.to_vec(), results: results.to_vec() }, results)
    }

    /// Calls a procedure by its position in the program, and fails if that does. One that makes calls itself fails
    /// before its first step if the run has used its stack.
    pub fn call(&mut self, procedure: usize, arguments: &[Value], results: &[Type]) -> Vec<Value> {
        self.define_all(Step::Call { procedure, arguments: arguments.to_vec(), results: results.to_vec() }, results)
    }

    /// Fails unless the condition holds.
    pub fn check(&mut self, condition: Value) {
        self.expect(&[condition], Type::Bool);
        self.push(Step::Check(condition));
    }

    /// Chooses where the steps that are added from now on go when they fail.
    pub fn on_failure(&mut self, block: Block) {
        self.push(Step::OnFailure(block));
    }

    pub fn block(&mut self) -> Block {
        self.blocks.push(false);
        Block(self.blocks.len() - 1)
    }

    /// A block that is seldom reached, and so is kept out of the way.
    pub fn cold_block(&mut self) -> Block {
        self.blocks.push(true);
        Block(self.blocks.len() - 1)
    }

    /// Starts a block, once the last has ended. A block that is never started makes the procedure fail.
    pub fn start(&mut self, block: Block) {
        self.push(Step::Start(block));
    }

    /// Ends the block, as do the next four.
    pub fn jump(&mut self, to: Block) {
        self.push(Step::Jump(to));
    }

    pub fn branch(&mut self, condition: Value, then: Block, otherwise: Block) {
        self.expect(&[condition], Type::Bool);
        self.push(Step::Branch(condition, then, otherwise));
    }

    /// Returns the results.
    pub fn finish(&mut self, results: &[Value]) {
        self.results = Some(self.types(results));
        self.push(Step::Return(results.to_vec()));
    }

    /// Hands over to a procedure with the same results, taking no more stack.
    pub fn tail_call(&mut self, procedure: usize, arguments: &[Value], results: &[Type]) {
        self.results = Some(results.to_vec());
        self.push(Step::TailCall { procedure, arguments: arguments.to_vec(), results: results.to_vec() });
    }

    /// Returns to the caller's block for failure, or ends the run with no results.
    pub fn fail(&mut self) {
        self.push(Step::Fail);
    }

    /// Says what it returns, which only a procedure that always fails need do.
    pub fn declare_results(&mut self, results: &[Type]) {
        self.results = Some(results.to_vec());
    }

    /// The number of its values and steps.
    pub fn size(&self) -> usize {
        self.function.body.len() + self.steps.len()
    }

    /// For each block, the steps that lead to it. Being the block for failure counts as several.
    pub(crate) fn ways_in(&self) -> Vec<usize> {
        let mut ways = vec![0; self.blocks.len()];
        for (_, step) in &self.steps {
            match *step {
                Step::Jump(block) => ways[block.0] += 1,
                Step::Branch(_, then, otherwise) => [then, otherwise].iter().for_each(|block| ways[block.0] += 1),
                Step::OnFailure(block) => ways[block.0] += 2,
                _ => {}
            }
        }
        ways
    }

    pub(crate) fn parameters(&self) -> Vec<Type> {
        self.function.body[..self.function.parameters].iter().map(|(of, _)| *of).collect()
    }

    pub(crate) fn results(&self) -> &[Type] {
        self.results.as_deref().unwrap_or_default()
    }

    pub(crate) fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.function.type_of(value)).collect()
    }

    fn expect(&self, values: &[Value], of: Type) {
        values.iter().for_each(|&value| assert_eq!(self.function.type_of(value), of));
    }

    fn push(&mut self, step: Step) {
        self.steps.push((self.function.body.len(), step));
    }

    fn define(&mut self, step: Step, of: Type) -> Value {
        self.push(step);
        self.function.push(of, Instruction::External)
    }

    fn define_all(&mut self, step: Step, types: &[Type]) -> Vec<Value> {
        self.push(step);
        types.iter().map(|&of| self.function.push(of, Instruction::External)).collect()
    }
}
