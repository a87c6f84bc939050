//! One expression's steps as a tree that can be climbed, and the ways to find it from a position.
//!
//! The analysis counts ranges from the start of the top-level statement. A [`Tree`]'s methods count from the start of
//! the file, as features do.

use std::cell::OnceCell;

use burin_analysis_bpl::hir::{Name, Variable};
use burin_analysis_bpl::step::{Category, Op, Pattern, Selector, Step, Target, Value};
use burin_analysis_bpl::{Fact, Options, Reading, Statement, analyse};
use burin_ide_core::{Database, FilePosition, Role, TextRange, TextSize};
use burin_syntax_bpl::Token;
use burin_syntax_core::range;

pub struct Tree<'a> {
    pub statement: &'a Statement,
    pub reading: &'a Reading,
    pub steps: &'a [Step],
    consumers: OnceCell<Vec<Option<Value>>>,
}

/// How a function is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Valence {
    Monadic,
    Dyadic,
}

/// A name or field, where it is read or assigned.
pub struct Named {
    pub range: TextRange,
    pub fact: Fact,
}

impl<'a> Tree<'a> {
    pub fn new(statement: &'a Statement, reading: &'a Reading) -> Self {
        Self { statement, reading, steps: &reading.bound.steps, consumers: OnceCell::new() }
    }

    /// The innermost expression that is a statement, a handler or the body of a scope.
    pub fn at(db: &'a Database, at: FilePosition) -> Option<Self> {
        let statement = analyse(db, at.file).statement_at(at.offset)?;
        Self::all(statement).filter(|it| it.range().contains_inclusive(at.offset)).min_by_key(|it| it.range().len())
    }

    pub fn all(statement: &'a Statement) -> impl Iterator<Item = Self> {
        statement.readings().map(|reading| Self::new(statement, reading))
    }

    pub fn absolute(&self, range: TextRange) -> TextRange {
        range + self.statement.offset
    }

    pub fn range(&self) -> TextRange {
        self.absolute(self.reading.range)
    }

    /// The innermost dfn that it is in.
    pub fn dfn(&self) -> Option<TextRange> {
        self.reading.dfn.map(|dfn| self.absolute(dfn))
    }

    /// All the text that a value comes from, without any parentheses around it.
    pub fn extent(&self, value: Value) -> TextRange {
        self.absolute(self.steps[value].extent)
    }

    pub fn text(&self, range: TextRange) -> &'a str {
        &self.statement.text()[range - self.statement.offset]
    }

    pub fn source(&self, value: Value) -> &'a str {
        self.text(self.extent(value))
    }

    pub fn op(&self, value: Value) -> &'a Op {
        &self.steps[value].op
    }

    pub fn fact(&self, value: Value) -> &'a Fact {
        &self.reading.facts[value]
    }

    /// The steps that are part of the code, which leaves out the binder's questions and its failure.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<'a> {
        let steps = self.steps;
        (0..steps.len()).filter(|&it| !matches!(steps[it].op, Op::Peek { .. } | Op::IsCallable(_) | Op::Fail { .. }))
    }

    /// The step that uses a value.
    pub fn consumer(&self, value: Value) -> Option<Value> {
        let find = || {
            let mut consumers = vec![None; self.steps.len()];
            for (at, step) in self.steps.iter().enumerate() {
                step.op.operands().into_iter().for_each(|operand| consumers[operand] = Some(at));
            }
            consumers
        };
        self.consumers.get_or_init(find)[value]
    }

    /// A value and all that it is made from, in the order that they run.
    pub fn subtree(&self, value: Value) -> Vec<Value> {
        let (mut found, mut pending) = (Vec::new(), vec![value]);
        while let Some(next) = pending.pop() {
            found.push(next);
            pending.extend(self.op(next).operands());
        }
        found.sort_unstable();
        found
    }

    /// The step that a token stands for, such as a glyph, a name or a mark.
    pub fn token_step(&self, token: TextRange) -> Option<Value> {
        let holders = self.values().filter(|&it| self.absolute(self.steps[it].range).contains_range(token));
        holders.min_by_key(|&it| self.steps[it].range.len())
    }

    /// A value's text, with the parentheses that hold it and nothing else.
    pub fn enclosed(&self, value: Value) -> TextRange {
        let (text, extent) = (self.statement.text(), self.steps[value].extent);
        let before = text[..extent.start().into()].trim_end().strip_suffix('(');
        let after = text[extent.end().into()..].trim_start().strip_prefix(')');
        let enclosed = before.zip(after).map(|(before, after)| range(before.len(), text.len() - after.len()));
        self.absolute(enclosed.filter(|&it| self.reading.range.contains_range(it)).unwrap_or(extent))
    }

    pub fn is_parenthesised(&self, value: Value) -> bool {
        self.enclosed(value) != self.extent(value)
    }

    /// Whether one of its `.(…)` scopes holds a range.
    pub fn has_scope_around(&self, range: TextRange) -> bool {
        self.steps.iter().any(|it| matches!(it.op, Op::Scope { .. }) && self.absolute(it.range).contains_range(range))
    }

    /// The larger function or operator that has this one as a part.
    pub fn whole(&self, part: Value) -> Option<Value> {
        self.consumer(part).filter(|&it| match self.op(it) {
            Op::Supply { .. } | Op::Derive { .. } | Op::Atop { .. } | Op::Fork { .. } | Op::AsFunction(_) => true,
            Op::BindLeft { function, .. } | Op::SelectResult { function, .. } => *function == part,
            Op::Axes { .. } | Op::MarkFunction { .. } => true,
            _ => false,
        })
    }

    /// The largest function that has this one as a part, or else itself.
    pub fn outermost(&self, part: Value) -> Value {
        std::iter::successors(Some(part), |&it| self.whole(it)).last().unwrap_or(part)
    }

    /// The step that calls this function, or the one that it is a part of.
    pub fn call(&self, part: Value) -> Option<Value> {
        let whole = self.outermost(part);
        self.consumer(whole).filter(
            |&it| matches!(self.op(it), Op::Call { function, .. } | Op::Modify { function, .. } if *function == whole),
        )
    }

    /// How a function is called, if this expression decides it. For an operator, that is its derived function.
    pub fn valence(&self, mut part: Value) -> Option<Valence> {
        while let Some(whole) = self.whole(part) {
            let fixed = match *self.op(whole) {
                Op::BindLeft { .. } => Some(Valence::Dyadic),
                Op::Fork { middle, .. } if middle == part => Some(Valence::Dyadic),
                Op::Atop { outer, .. } if outer == part => Some(Valence::Monadic),
                Op::Derive { left, operator } if left == part => operand_valences(self.glyph(operator)?)?[0],
                Op::Supply { operator, right } if right == part => operand_valences(self.glyph(operator)?)?[1],
                _ => None,
            };
            if fixed.is_some() {
                return fixed;
            }
            part = whole;
        }
        match self.op(self.call(part)?) {
            Op::Call { left: None, .. } | Op::Modify { value: None, .. } => Some(Valence::Monadic),
            _ => Some(Valence::Dyadic),
        }
    }

    /// The glyph of a built-in operator, with or without its right operand.
    pub fn glyph(&self, operator: Value) -> Option<char> {
        match *self.op(operator) {
            Op::Operator(operator) => Some(operator.glyph()),
            Op::Supply { operator, .. } => self.glyph(operator),
            _ => None,
        }
    }

    /// Each variable and field that it reads or defines.
    pub fn named(&self) -> Vec<Named> {
        let mut found = Vec::new();
        for (step, fact) in self.steps.iter().zip(&self.reading.facts) {
            match &step.op {
                Op::Load(_) | Op::Track(_) => {
                    found.push(Named { range: self.absolute(step.range), fact: fact.clone() })
                }
                Op::Select { selector: Selector::Field(name), .. } => {
                    let range = TextRange::new(step.range.end() - TextSize::of(&**name), step.range.end());
                    found.push(Named { range: self.absolute(range), fact: fact.clone() });
                }
                Op::Assign { target: Target::Pattern(pattern), value } => {
                    self.destructure(pattern, self.fact(*value), &mut found);
                }
                _ => {}
            }
        }
        found
    }

    fn destructure(&self, pattern: &Pattern, fact: &Fact, found: &mut Vec<Named>) {
        match pattern {
            Pattern::Variable(_, range) => found.push(Named { range: self.absolute(*range), fact: fact.clone() }),
            Pattern::Positions(parts) => parts.iter().for_each(|it| self.destructure(it, &Fact::default(), found)),
            Pattern::Keys(entries) => {
                entries.iter().for_each(|(key, it)| self.destructure(it, &fact.field(key).unwrap_or_default(), found));
            }
        }
    }

    /// What is known of the name or field at a range.
    pub fn fact_of(&self, name: TextRange) -> Option<Fact> {
        self.named().into_iter().find(|it| it.range == name && it.fact.category().is_some()).map(|it| it.fact)
    }

    /// The name, its range and its value, if the expression is `name←value` and nothing else.
    pub fn definition(&self) -> Option<(&'a Name, TextRange, Value)> {
        match self.op(self.reading.bound.result?) {
            Op::Assign { target: Target::Pattern(Pattern::Variable(Variable::Name(name), range)), value } => {
                (range.start() == self.reading.range.start()).then(|| (name, self.absolute(*range), *value))
            }
            _ => None,
        }
    }
}

/// How an operator calls its left and right operands. `None` is as its derived function was called.
fn operand_valences(operator: char) -> Option<[Option<Valence>; 2]> {
    let (monadic, dyadic) = (Some(Valence::Monadic), Some(Valence::Dyadic));
    Some(match operator {
        '/' | '⌿' | '\\' | '⍀' | '⊗' | '⍨' | '⌸' | '.' => [dyadic, dyadic],
        '¨' | '⍤' | '⍠' | 'ᵇ' => [None, None],
        '∘' | '⌺' => [monadic, None],
        '↣' | '⊘' => [monadic, dyadic],
        '↢' => [dyadic, monadic],
        '⍥' | '@' => [None, monadic],
        '⍣' => [None, dyadic],
        _ => return None,
    })
}

/// The tokens of a piece of a file, with ranges in the file.
pub fn tokens(text: &str, start: TextSize, options: Options) -> Vec<Token> {
    let mut tokens = burin_syntax_bpl::tokens(text, Options { file: start == TextSize::new(0), ..options });
    tokens.iter_mut().for_each(|token| token.range += start);
    tokens
}

/// The token of code that holds a position, or else the one that ends at it.
pub fn token_at(db: &Database, at: FilePosition) -> Option<Token> {
    let analysis = analyse(db, at.file);
    let statement = analysis.statement_at(at.offset)?;
    let mut tokens = tokens(statement.text(), statement.offset, analysis.options).into_iter();
    tokens.rfind(|it| !it.kind.is_trivia() && it.range.contains_inclusive(at.offset))
}

/// The part that a name plays, given what it holds.
pub fn role(fact: &Fact) -> Role {
    match fact.category() {
        Some(Category::Function) => Role::Function,
        Some(Category::MonadicOperator) => Role::MonadicOperator,
        Some(Category::DyadicOperator) => Role::DyadicOperator,
        Some(Category::Subject | Category::Absent) | None => Role::Value,
    }
}

/// A fact in words, unless it says nothing.
pub fn describe(fact: &Fact) -> Option<String> {
    fact.category().map(|_| fact.to_string())
}
