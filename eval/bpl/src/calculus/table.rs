//! Loading the formulas in `slopes.bpl`, and looking them up.

use std::path::Path;

use burin_analysis_bpl::step::Category;
use burin_array::{Array, Numerics, Value};
use burin_eval_core::Result;
use burin_glyphs::bpl::Primitive;
use rustc_hash::FxHashMap;

use crate::Interpreter;
use crate::function::{Form, category};

pub struct Rules {
    tables: Array,
    /// The settings that the formulas' literals were read under.
    numerics: Numerics,
    /// The rules found so far, for each primitive and whether it has two arguments.
    primitives: FxHashMap<(Primitive, bool), Rule>,
}

/// What the tables have for one function, with one argument or with two.
#[derive(Clone)]
pub struct Rule {
    pub left: Option<Value>,
    pub right: Option<Value>,
    pub stand_in: Option<Value>,
}

impl Interpreter {
    pub(super) fn primitive_rule(&mut self, p: Primitive, dyadic: bool) -> Result<Rule> {
        if let Some(rule) = self.rules()?.primitives.get(&(p, dyadic)) {
            return Ok(rule.clone());
        }
        let rule = self.rule(p.record().spelling, dyadic)?;
        self.rules()?.primitives.insert((p, dyadic), rule.clone());
        Ok(rule)
    }

    pub(super) fn rule(&mut self, name: &str, dyadic: bool) -> Result<Rule> {
        let [right, stand_in] = if dyadic { ["right", "dyadic"] } else { ["monad", "monadic"] };
        let left = self.formula("left", name)?.filter(|_| dyadic);
        Ok(Rule { left, right: self.formula(right, name)?, stand_in: self.formula(stand_in, name)? })
    }

    pub(super) fn formula(&mut self, table: &str, name: &str) -> Result<Option<Value>> {
        Ok(self.rules()?.tables.field(table).and_then(|table| table.as_array()?.field(name)))
    }

    /// Calls a formula, with these operands if it is an operator. An error in it is reported at the user's call.
    pub(super) fn call_formula(
        &mut self,
        formula: &Value,
        (left, right): (&Value, Option<&Value>),
        x: Option<Value>,
        y: Value,
    ) -> Result<Value> {
        let f = match category(formula) {
            Category::Subject => return Ok(formula.clone()),
            Category::Function => formula.clone(),
            _ => Form::Derived { operator: formula.clone(), left: left.clone(), right: right.cloned() }.build()?,
        };
        self.untraced(|this| this.call(&f, x, y)).map_err(|mut error| {
            error.sites.clear();
            error
        })
    }

    fn rules(&mut self) -> Result<&mut Rules> {
        let numerics = self.cx.numerics;
        if self.slopes.as_ref().is_none_or(|rules| rules.numerics != numerics) {
            let tables =
                self.untraced(|this| this.load(Path::new("<slopes>"), include_str!("slopes.bpl")))?.into_array()?;
            self.slopes = Some(Rules { tables, numerics, primitives: FxHashMap::default() });
        }
        Ok(self.slopes.as_mut().expect("the rules have just been loaded"))
    }
}
