//! Functions as text: one line of source, or a tree.

use burin_array::{Kind, Value};
use burin_primitives::display::Tree;
use burin_primitives::scalar::Conversion;

use crate::function::{Form, form};
use crate::path::Level;

/// Source is cut here, since shared parts can make a small function stand for an enormous text.
const MAX_PARTS: usize = 100_000;

type Write<'a> = &'a dyn Fn(&Value) -> String;

/// Glyphs, with binds and atops written out and only the parentheses that are needed.
pub fn source(form: &Form, write: Write) -> String {
    Writer { write, parts: 0 }.form(form)
}

/// A lone `:` would make a key of the item before it, and a native function's name isn't source at all.
pub fn as_item(form: &Form, source: String) -> String {
    match form {
        Form::Native(_) => format!("⟨{source}⟩"),
        _ if source == ":" || source.contains(' ') => format!("({source})"),
        _ => source,
    }
}

pub fn as_scalar(form: &Form, source: String) -> String {
    let is_loose = matches!(form, Form::Fork(_)) || ends_in_subject(form) || source.contains(' ');
    if is_loose { format!("({source})ᵘ") } else { source + "ᵘ" }
}

pub fn tree(f: &Value, write: Write) -> Tree {
    Writer { write, parts: 0 }.tree(f)
}

struct Writer<'a> {
    write: Write<'a>,
    parts: usize,
}

impl Writer<'_> {
    fn form(&mut self, form: &Form) -> String {
        self.parts += 1;
        match form {
            _ if self.parts > MAX_PARTS => "…".into(),
            Form::Primitive(primitive) => primitive.glyph().into(),
            Form::Operator(operator) => operator.glyph().into(),
            Form::System(system) => system.record().spelling.into(),
            Form::Native(native) => native.name.to_string(),
            Form::Dfn(closure) => closure.body.dfn.source.to_string(),
            Form::Supplied { operator, right } => format!("{}({})", self.whole(operator), self.whole(right)),
            Form::Monadic(operator, left) => format!("{}{}", self.left(left), operator.glyph()),
            Form::Dyadic(operator, left, right) => self.infix(left, operator.glyph(), right),
            Form::BoundLeft { argument, function } => self.infix(argument, '↣', function),
            Form::BoundRight { function, argument } => self.infix(function, '↢', argument),
            Form::Derived { operator, left, right } => {
                let right = right.as_ref().map(|right| self.token(right)).unwrap_or_default();
                self.left(left) + &self.whole(operator) + &right
            }
            Form::Fork(tines) => tines.iter().map(|tine| self.left(tine)).reduce(beside).unwrap_or_default(),
            Form::Inverse(function) => format!("{}⁻¹", self.base(function)),
            Form::Converted(function, to) => self.left(function) + mark(*to),
            Form::Selected(function, level) => self.left(function) + &self.level(level),
            Form::Ruled { function, .. } => self.whole(function),
        }
    }

    fn whole(&mut self, value: &Value) -> String {
        match form(value) {
            Some(form) => self.form(form),
            None => (self.write)(value.plain()),
        }
    }

    fn infix(&mut self, left: &Value, glyph: char, right: &Value) -> String {
        format!("{}{glyph}{}", self.left(left), self.token(right))
    }

    /// A left operand or a tine, which may be any function but a fork.
    fn left(&mut self, value: &Value) -> String {
        match bare(value) {
            Some(Form::Fork(_)) | None => self.token(value),
            Some(form) => self.form(form),
        }
    }

    /// One token, as a right operand must be.
    fn token(&mut self, value: &Value) -> String {
        let text = self.whole(value);
        let is_token = match bare(value) {
            Some(form) => matches!(form, Form::Primitive(_) | Form::System(_) | Form::Native(_) | Form::Dfn(_)),
            None if text.starts_with(['(', '"', '\'']) => true,
            None => {
                !text.starts_with(['⊂', '•', '$'])
                    && !((value.size() == 0 || value.layout().has_names()) && text.contains(['⍴', ':']))
            }
        };
        if is_token { text } else { format!("({text})") }
    }

    /// What a superscript follows. After a number it would read as that number's power.
    fn base(&mut self, value: &Value) -> String {
        if bare(value).is_some_and(ends_in_subject) { self.token(value) } else { self.left(value) }
    }

    fn level(&mut self, level: &Level) -> String {
        match level {
            Level::Field(name) => format!(".{name}"),
            Level::At(positions) => {
                let positions: Vec<_> = positions.iter().map(|at| at.to_string().replace('-', "¯")).collect();
                format!(".[{}]", positions.join(" "))
            }
            Level::Paired(selectors) | Level::Crossed(selectors) | Level::Picked(selectors) => {
                format!(".{}", self.whole(selectors))
            }
        }
    }

    fn tree(&mut self, value: &Value) -> Tree {
        self.parts += 1;
        let (label, branches): (String, Vec<&Value>) = match bare(value).filter(|_| self.parts <= MAX_PARTS) {
            Some(Form::Monadic(operator, left)) => (operator.glyph().into(), vec![left]),
            Some(Form::Dyadic(operator, left, right)) => (operator.glyph().into(), vec![left, right]),
            Some(Form::BoundLeft { argument, function }) => ("↣".into(), vec![argument, function]),
            Some(Form::BoundRight { function, argument }) => ("↢".into(), vec![function, argument]),
            Some(Form::Derived { operator, left, right }) => {
                (self.whole(operator), std::iter::once(left).chain(right).collect())
            }
            Some(Form::Fork(tines)) => ("fork".into(), tines.iter().collect()),
            Some(Form::Inverse(function)) => ("⁻¹".into(), vec![function]),
            Some(Form::Converted(function, to)) => (mark(*to).into(), vec![function]),
            _ => (self.whole(value), vec![]),
        };
        Tree { label, branches: branches.into_iter().map(|branch| self.tree(branch)).collect() }
    }
}

/// A function's form under any attached rules.
fn bare(value: &Value) -> Option<&Form> {
    match form(value)? {
        Form::Ruled { function, .. } => form(function),
        other => Some(other),
    }
}

fn ends_in_subject(function: &Form) -> bool {
    matches!(function, Form::Dyadic(_, _, right) | Form::BoundRight { argument: right, .. } if form(right).is_none())
}

/// Joins two tines, with a space where they would otherwise read as one token.
fn beside(left: String, right: String) -> String {
    let touch = left.ends_with(|it: char| it.is_ascii_alphanumeric())
        && right.starts_with(|it: char| it.is_ascii_alphanumeric() || "•¯".contains(it));
    left + if touch { " " } else { "" } + &right
}

fn mark(conversion: Conversion) -> &'static str {
    match conversion {
        Conversion::Real => "ₐ",
        Conversion::To(Kind::U8) => "ₓ₁",
        Conversion::To(Kind::I16) => "ₓ₂",
        Conversion::To(Kind::I32) => "ₓ₄",
        Conversion::To(Kind::I64) => "ₓ₈",
        Conversion::To(Kind::Ratio) => "ᵣ",
        Conversion::To(Kind::F16) => "ₕ",
        Conversion::To(Kind::F32) => "ₛ",
        Conversion::To(Kind::F64) => "ₚ",
        Conversion::To(_) => "ₓ",
    }
}
