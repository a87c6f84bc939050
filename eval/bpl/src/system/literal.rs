//! Values as source text, and back, without running code that the text may hold.

use std::sync::Arc;

use burin_analysis_bpl::hir::{Expression, Item, Mark, PostfixForm, Primary, Term};
use burin_analysis_bpl::{Options, lower};
use burin_array::{Context, Value};
use burin_eval_core::{Result, Source, bail};
use burin_glyphs::bpl::{Primitive, System};
use burin_primitives::display;

use super::nested::each_text;
use crate::Interpreter;

/// `•literal⁻¹`.
pub fn write(cx: &Context, y: &Value) -> Result<Value> {
    Ok(display::literal(cx, y)?.as_str().into())
}

/// `•literal`.
pub fn read(interpreter: &mut Interpreter, y: &Value) -> Result<Value> {
    each_text(&interpreter.cx.clone(), y, "the argument of •literal", &mut |text| {
        let program = lower(text, Options { hanzi: interpreter.hanzi, file: false });
        match &program.statements[..] {
            // Nothing of such a text runs, and running it reports the error.
            _ if !program.errors.is_empty() => {}
            [only] if is_data(&only.expression) => {}
            [_] => bail!(Domain, "•literal reads data, which has only literals, brackets, ⍴ ⊂ , : and •ucs"),
            all => bail!(Domain, "•literal reads one value, not {}", all.len()),
        }
        let source = Arc::new(Source { name: "<literal>".into(), text: text.into() });
        interpreter.run_source(&source, false, false)?.required()
    })
}

fn is_data(expression: &Expression) -> bool {
    expression.assignment.is_none() && expression.runs.iter().flat_map(|run| &run.terms).all(is_data_term)
}

fn is_data_term(term: &Term) -> bool {
    let are_data = |items: &[Item]| items.iter().all(|item| item.key.iter().chain([&item.value]).all(is_data));
    let is_subject = match &term.primary {
        Primary::Primitive(Primitive::Rho | Primitive::LeftShoe | Primitive::Comma | Primitive::Colon)
        | Primary::System(System::Ucs) => return term.postfixes.is_empty(),
        Primary::Literal(_) => true,
        Primary::Strand(terms) => terms.iter().all(is_data_term),
        Primary::Group(inner) => is_data(inner),
        Primary::List(items) => are_data(items),
        Primary::Cells(rows) | Primary::Rows(rows) => rows.iter().all(|row| are_data(&row.items)),
        _ => false,
    };
    is_subject
        && term.postfixes.iter().all(|it| matches!(it.form, PostfixForm::Mark(Mark::Convert(_) | Mark::Power(_))))
}
