//! Gathers what each dfn's text says about names, while it is lowered.

use std::collections::BTreeSet;

use burin_glyphs::Effect;
use burin_glyphs::bpl::Primitive;

use crate::hir::*;
use crate::targets;

/// The dfns that enclose the code being lowered, innermost last.
#[derive(Default)]
pub(super) struct Scopes(Vec<Gathered>);

#[derive(Default)]
struct Gathered {
    assigned: BTreeSet<Name>,
    mentioned: BTreeSet<Variable>,
    updated: BTreeSet<Name>,
    updated_inside: BTreeSet<Name>,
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
        let mentioned: Vec<_> = own.mentioned.iter().filter_map(Variable::name).cloned().collect();
        if let Some(outer) = self.0.last_mut() {
            outer.mentioned.extend(mentioned.iter().cloned().map(Variable::Name));
            outer.shared.extend(mentioned.iter().cloned().map(Variable::Name));
            outer.updated.extend(own.updated.iter().cloned());
            outer.updated_inside.extend(own.updated.iter().cloned());
            outer.reads_by_text |= own.reads_by_text;
        }
        let (assigned, shared) = (Vec::from_iter(own.assigned), Vec::from_iter(own.shared));
        let (updated, updated_inside) = (Vec::from_iter(own.updated), Vec::from_iter(own.updated_inside));
        (kind, Scope { assigned, mentioned, updated, updated_inside, shared, reads_by_text: own.reads_by_text })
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

    /// Notes the runs before an arrow.
    pub fn assign(&mut self, runs: &[Run]) {
        let Some(own) = self.0.last_mut() else { return };
        own.assigned.extend(targets::assigned(runs).into_iter().map(|(name, _)| name));
        let updated = targets::updated(runs);
        if own.is_sharing {
            own.updated_inside.extend(updated.iter().cloned());
        }
        own.updated.extend(updated);
    }
}
