//! Analyses a program, runs it, and compares the two.

use burin_analysis_bpl::fact::{Fact, Kind, Subject};
use burin_analysis_bpl::step::Category;
use burin_analysis_bpl::{Statement, analyse};
use burin_analysis_core::{Database, Severity};
use burin_array::Value;
use burin_eval_bpl::Interpreter;
use burin_eval_core::{Capture, Interrupt, Setup};
use burin_primitives::display::source;

/// Fails if analysis said something false. Otherwise returns whether the program ran to a value of the inferred shape.
pub fn check(program: &str) -> Result<bool, String> {
    let mut db = Database::new("", |_| None);
    let file = db.set_text("program.bpl", program);
    let analysis = analyse(&db, file);
    let (Some((value, written)), Some(last)) = (run(program), analysis.statements.last()) else { return Ok(false) };
    if let Some(error) = analysis.diagnostics.iter().find(|it| it.severity == Severity::Error) {
        return Err(format!("it runs, but has the error: {}", error.message));
    }
    let fact = last.reading().result();
    if !holds(&fact, &value) {
        return Err(format!("it gives {written}, but was inferred to be: {fact}"));
    }
    if let Some(bracketed) = bracketed(program, last).filter(|_| !matches!(value, Value::Function(_)))
        && run(&bracketed).is_none_or(|(_, other)| other != written)
    {
        return Err(format!("it gives {written}, but its reading doesn't: {bracketed}"));
    }
    Ok(fact.subject().is_some_and(|it| it.layout().is_some()))
}

/// The program's last value, and that as source.
fn run(program: &str) -> Option<(Value, String)> {
    let mut interpreter = Interpreter::new(Setup::new(Capture::default(), Interrupt::default()));
    interpreter.sealed = true;
    let value = interpreter.run("<input>", program, false).ok()??;
    let written = source(&value, &interpreter.cx.numerics).ok()?;
    Some((value, written))
}

fn bracketed(program: &str, last: &Statement) -> Option<String> {
    let reading = Some(last.reading()).filter(|it| !it.is_guess)?;
    Some(format!("{}{}", &program[..last.offset.into()], reading.bracketed(last.text())))
}

fn holds(fact: &Fact, value: &Value) -> bool {
    let is_function = matches!(value, Value::Function(_));
    match (fact.subject(), fact.category()) {
        (Some(subject), _) => !is_function && has_shape(subject, value) && has_items(subject, value),
        (_, category) => category.is_none() || is_function && category != Some(Category::Absent),
    }
}

fn has_shape(subject: &Subject, value: &Value) -> bool {
    let Some(axes) = &subject.axes else { return true };
    let axis_holds = |(axis, real): (&burin_analysis_bpl::fact::Axis, burin_array::Axis)| {
        axis.len.is_none_or(|len| len == real.len)
            && axis.labels.as_ref().is_none_or(|it| it.name == real.name && (it.keys == real.keys || real.len == 0))
    };
    (value.is_atom() || !subject.is_atom)
        && axes.len() == value.rank()
        && axes.iter().zip(value.layout().axes()).all(axis_holds)
}

fn has_items(subject: &Subject, value: &Value) -> bool {
    let numbers = subject.wholes().is_none_or(|wholes| wholes.iter().copied().map(Some).eq(value.items().map(whole)));
    let letter = |item| if let Value::Char(c) = item { Some(c) } else { None };
    let letters = subject.text().is_none_or(|text| text.chars().map(Some).eq(value.items().map(letter)));
    let item_holds = |(at, item): (usize, Value)| {
        has_kind(subject.kind, &item)
            && (item.is_atom() && subject.kind.is_simple() || value.is_atom() || holds(&subject.item(at), &item))
    };
    numbers && letters && value.items().enumerate().take(100).all(item_holds)
}

fn has_kind(kind: Kind, item: &Value) -> bool {
    match item {
        _ if kind == Kind::Any => true,
        Value::Array(array) => kind == Kind::Data && array.items().take(100).all(|it| has_kind(kind, &it)),
        Value::Function(_) | Value::Tracked(_) => false,
        Value::Char(_) => matches!(kind, Kind::Character | Kind::Data),
        _ if matches!(kind, Kind::Number | Kind::Data) => true,
        Value::Bool(_) => kind == Kind::Boolean,
        Value::Int(..) => kind == Kind::Integer,
        Value::Ratio(_) => kind == Kind::Unbounded,
        Value::Float(..) => kind == Kind::Float,
        // A real is stored as complex if an item beside it is.
        Value::Complex(number, _) => kind == Kind::Float && number.im == 0.0,
    }
}

fn whole(item: Value) -> Option<i64> {
    match item {
        Value::Bool(truth) => Some(truth.into()),
        Value::Int(whole, _) => Some(whole),
        Value::Complex(number, _) if number.im == 0.0 => Some(number.re as i64),
        Value::Float(float, _) if float.fract() == 0.0 => Some(float as i64),
        _ => None,
    }
}
