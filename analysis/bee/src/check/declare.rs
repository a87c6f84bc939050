//! `new` and `set`.

use burin_syntax_bee::ast;
use burin_syntax_bee::{Code, SyntaxKind, SyntaxToken};
use burin_syntax_core::TextRange;

use super::assign::{Sources, assignment};
use super::convert::defaulted;
use super::flow::Event;
use super::scope::Role;
use super::types::is_any_lambda;
use super::{Checker, missing};
use crate::entity::Entity;
use crate::tree::{Block, Expr, ExprKind, Statement, Store, System, Target, Variable};
use crate::types::Type;

/// What a declaration says of its type.
enum Annotation {
    None,
    Type(Type),
    /// `L`, and where it is written.
    AnyLambda(TextRange),
}

impl Checker<'_> {
    pub(super) fn constant(&mut self, node: &ast::Constant, block: &mut Block) -> Option<()> {
        let name = node.name()?;
        let annotation = self.annotation(&name, node.ty(), node.range(), block);
        let mut value = self.right_side(node.value());
        let place = if name.kind() == SyntaxKind::SystemName {
            let place = self.system_constant(&name)?;
            if let Annotation::Type(ty) = &annotation {
                value = self.coerce(value, ty);
            }
            value = self.coerce(value, &place.ty);
            Some(place)
        } else {
            let ty = self.declared_type(&annotation, &mut value);
            self.introduce(&name, ty, node.dot(), true)
        };
        block.push(assignment(place, Store::Copy, value, node.range()));
        Some(())
    }

    fn system_constant(&mut self, name: &SyntaxToken) -> Option<Expr> {
        let range = name.text_range();
        let Entity::Constant(variable, ty) = self.resolve(name.text(), range) else { return None };
        if variable == Variable::System(System::Error) {
            self.error(Code::NotVariable, range, "`$error` is set only by `raise`, `fail` and failures");
            return None;
        } else if !self.is_at_module_level() {
            self.error(Code::Misplaced, range, "a system constant is set outside every rule");
        }
        Some(Expr { kind: ExprKind::Variable(variable), ty, range })
    }

    pub(super) fn new_(&mut self, node: &ast::New, block: &mut Block) -> Option<()> {
        let bindings: Vec<_> = node.bindings().filter(|it| it.name().is_some()).collect();
        let annotation = self.annotation(&bindings.first()?.name()?, node.ty(), node.range(), block);
        let Some(values) = node.values() else {
            bindings.iter().for_each(|it| _ = self.single(node, it, &annotation, block));
            return Some(());
        };
        if let Some(own) = bindings.iter().find_map(ast::Binding::value) {
            self.error(
                Code::WrongCount,
                own.range(),
                "this variable is given two values: one here, and one after `:=`",
            );
        }
        let store = if node.copy().is_some() { Store::Copy } else { Store::Share };
        let mut sources = self.sources(&values, bindings.len());
        let mut targets = Vec::new();
        for (at, binding) in bindings.iter().enumerate() {
            let ty = sources.with(at, |value| self.declared_type(&annotation, value));
            let place = self.variable(node, binding, ty);
            if let (Some(ExprKind::Variable(Variable::Local(slot))), Sources::Values(values), Store::Share) =
                (place.as_ref().map(|it| &it.kind), &sources, &store)
            {
                self.note_alias(*slot, &values[at.min(values.len() - 1)]);
            }
            targets.push(Target { place, store: store.clone() });
        }
        block.push(Statement { kind: sources.stored_in(targets), range: node.range() });
        Some(())
    }

    /// `name` or `name: value`
    fn single(
        &mut self,
        node: &ast::New,
        binding: &ast::Binding,
        annotation: &Annotation,
        block: &mut Block,
    ) -> Option<()> {
        let (name, range) = (binding.name()?, binding.range());
        let mut value = match (binding.value(), annotation) {
            (Some(value), _) => self.right_side(Some(value)),
            (None, Annotation::Type(ty)) => Expr { kind: ExprKind::Zero, ty: ty.clone(), range },
            (None, Annotation::AnyLambda(at)) => Expr { ty: self.not_lambda(*at), ..missing(range) },
            (None, Annotation::None) => {
                self.fail(Code::CannotInfer, range, format!("`{}` needs a value or a type", name.text()))
            }
        };
        let ty = self.declared_type(annotation, &mut value);
        let place = self.variable(node, binding, ty);
        let is_blank = value.kind == ExprKind::Zero && value.ty.is_scalar() && node.dot().is_none();
        match place.as_ref().map(|it| &it.kind) {
            Some(ExprKind::Variable(Variable::Local(slot))) => {
                self.frame.notes[*slot].blank = is_blank.then_some(name.text_range());
                self.note_alias(*slot, &value);
            }
            Some(ExprKind::Variable(Variable::Global(id))) if is_blank => self.summary.blanks.push((id.clone(), range)),
            _ => {}
        }
        block.push(assignment(place, Store::Share, value, node.range()));
        Some(())
    }

    fn annotation(
        &mut self,
        name: &SyntaxToken,
        node: Option<ast::Type>,
        whole: TextRange,
        block: &mut Block,
    ) -> Annotation {
        self.frame.declaring = name.text().into();
        match node {
            _ if self.has_mistake(whole) && node.is_none() => Annotation::Type(Type::Unknown),
            None => Annotation::None,
            Some(node) if is_any_lambda(&node) => Annotation::AnyLambda(node.range()),
            node => Annotation::Type(self.sized_type(node, block)),
        }
    }

    fn declared_type(&mut self, annotation: &Annotation, value: &mut Expr) -> Type {
        let taken = std::mem::replace(value, missing(value.range));
        *value = if let Annotation::Type(ty) = annotation { self.coerce(taken, ty) } else { self.settle(taken) };
        match annotation {
            Annotation::Type(ty) => ty.clone(),
            Annotation::AnyLambda(range) if !matches!(value.ty, Type::Lambda(..) | Type::Unknown) => {
                self.not_lambda(*range)
            }
            _ if self.is_bounded(&value.ty, value.range) => defaulted(&value.ty),
            _ => Type::Unknown,
        }
    }

    /// Declares a variable or a field, and gives its place.
    fn variable(&mut self, node: &ast::New, binding: &ast::Binding, ty: Type) -> Option<Expr> {
        let name = binding.name()?;
        match binding.receiver() {
            Some(receiver) => self.field(&receiver, &name, ty.portable()),
            None => self.introduce(&name, ty, node.dot(), false),
        }
    }

    fn introduce(&mut self, name: &SyntaxToken, ty: Type, dot: Option<SyntaxToken>, is_constant: bool) -> Option<Expr> {
        if name.text() == "_" {
            return None;
        }
        let variable = if self.is_at_module_level() {
            Variable::Global(self.next_id(name.text()))
        } else {
            let slot = self.new_slot(name.text(), ty.clone(), if is_constant { Role::Other } else { Role::New });
            self.frame.flow.note(Event::Fill(slot));
            Variable::Local(slot)
        };
        let entity = if is_constant { Entity::Constant } else { Entity::Variable };
        self.declare(name, entity(variable.clone(), ty.clone()), dot);
        Some(Expr { kind: ExprKind::Variable(variable), ty, range: name.text_range() })
    }
}
