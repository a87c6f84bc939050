//! Gathers what each dfn's text says about names, while it is lowered.

use std::collections::BTreeSet;

use burin_glyphs::Effect;
use burin_glyphs::bpl::Primitive;

use crate::hir::*;

/// The dfns that enclose the code being lowered, innermost last.
#[derive(Default)]
pub(super) struct Scopes(Vec<Gathered>);

#[derive(Default)]
struct Gathered {
    assigned: BTreeSet<Name>,
    mentioned: BTreeSet<Variable>,
    shared: BTreeSet<Variable>,
    is_sharing: bool,
    reads_by_text: bool,
}

impl Scopes {
    pub fn enter(&mut self) {
        self.0.push(Gathered::default());
    }

    pub fn leave(&mut self) -> (DfnKind, Scope) {
        let own = self.0.pop().expect("a dfn was entered");
        let kind = if own.mentioned.contains(&Variable::RightOperand) {
            DfnKind::DyadicOperator
        } else if own.mentioned.contains(&Variable::LeftOperand) {
            DfnKind::MonadicOperator
        } else {
            DfnKind::Function
        };
        let name = |variable| if let Variable::Name(name) = variable { Some(name) } else { None };
        let mentioned: Vec<_> = own.mentioned.into_iter().filter_map(name).collect();
        if let Some(outer) = self.0.last_mut() {
            outer.mentioned.extend(mentioned.iter().cloned().map(Variable::Name));
            outer.shared.extend(mentioned.iter().cloned().map(Variable::Name));
            outer.reads_by_text |= own.reads_by_text;
        }
        let (assigned, shared) = (Vec::from_iter(own.assigned), Vec::from_iter(own.shared));
        (kind, Scope { assigned, mentioned, shared, reads_by_text: own.reads_by_text })
    }

    /// Sets whether what is mentioned from now on is shared, and returns the previous setting.
    pub fn set_sharing(&mut self, is_sharing: bool) -> bool {
        self.0.last_mut().is_some_and(|own| std::mem::replace(&mut own.is_sharing, is_sharing))
    }

    pub fn mention(&mut self, primary: &Primary) {
        let Some(own) = self.0.last_mut() else { return };
        match primary {
            Primary::Variable(variable) => {
                own.mentioned.insert(variable.clone());
                if own.is_sharing {
                    own.shared.insert(variable.clone());
                }
            }
            Primary::Primitive(Primitive::Hydrant) => own.reads_by_text = true,
            Primary::System(system) => {
                let effects = system.record().effects;
                own.reads_by_text |= effects.contains(&Effect::Session) || effects.contains(&Effect::Execute);
            }
            _ => {}
        }
    }

    /// Notes the term before an arrow.
    pub fn assign(&mut self, target: &Term) {
        if let Some(own) = self.0.last_mut()
            && let Some(pattern) = crate::bind::pattern(target)
        {
            for (variable, _) in pattern.variables() {
                if let Variable::Name(name) = variable {
                    own.assigned.insert(name.clone());
                }
            }
        }
    }
}
