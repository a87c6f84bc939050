//! The types of the built-ins, of the library's rules, and of the properties of collections.

use burin_syntax_bee::{Code, ast};

use super::convert::{arithmetic, defaulted, is_ordered, is_too_wide};
use super::{Checker, count};
use crate::tree::Library::{self, *};
use crate::tree::{Expr, ExprKind};
use crate::types::Type;

#[rustfmt::skip]
pub(super) const NAMES: [(&str, Library); 32] = [
    ("length", Length), ("count", Length), ("capacity", Length), ("exact", Exact), ("kind", Kind),
    ("abs", Abs), ("min", Min), ("max", Max), ("clamp", Clamp), ("sign", Sign), ("floor", Floor), ("ceil", Ceil),
    ("round", Round), ("gcd", Gcd), ("ord", Ord), ("chr", Chr), ("upper", Upper), ("lower", Lower), ("trim", Trim),
    ("find", Find), ("contains", Contains), ("replace", Replace), ("split", Split), ("join", Join),
    ("parse_z", ParseZ), ("parse_r", ParseR), ("sum", Sum), ("sorted", Sorted), ("reverse", Reverse),
    ("first", First), ("last", Last), ("empty", Empty),
];

pub(crate) const PROPERTIES: [(&str, Library); 7] = [
    ("length", Length),
    ("count", Length),
    ("capacity", Length),
    ("first", First),
    ("head", First),
    ("last", Last),
    ("tail", Last),
];

pub(crate) fn property(ty: &Type, name: &str) -> Option<Library> {
    PROPERTIES.iter().find(|it| it.0 == name && (parameters(it.1)[0].accepts)(ty)).map(|it| it.1)
}

/// A character where a text is looked for, or put between others.
pub(super) fn as_text(value: Expr) -> Expr {
    let range = value.range;
    if *value.ty.base() == Type::Character {
        Expr { kind: ExprKind::Convert(value.into()), ty: Type::Text, range }
    } else {
        value
    }
}

/// What a parameter takes.
struct Takes {
    words: &'static str,
    accepts: fn(&Type) -> bool,
}

const ANY: Takes = Takes { words: "any value", accepts: |_| true };
const NUMBER: Takes = Takes { words: "a number", accepts: Type::is_number };
const INTEGER: Takes = Takes { words: "an integer", accepts: Type::is_integer };
const FIXED: Takes = Takes { words: "a `Q`", accepts: |it| matches!(it.base(), Type::Fixed(_)) };
const CHARACTER: Takes = Takes { words: "an `A`", accepts: |it| *it.base() == Type::Character };
const TEXT: Takes = Takes { words: "a text", accepts: |it| *it == Type::Text };
const SIZED: Takes =
    Takes { words: "a text or a collection", accepts: |it| it.item().is_some() && !matches!(it, Type::Range(_)) };
const SEQUENCE: Takes = Takes {
    words: "an array, a list or a text",
    accepts: |it| matches!(it, Type::Array(..) | Type::List(_) | Type::Text),
};
const ITEMS: Takes = Takes {
    words: "an array, a list or a set",
    accepts: |it| matches!(it, Type::Array(..) | Type::List(_) | Type::Set(_)),
};
const NUMBERS: Takes = Takes {
    words: "an array, a list or a set of numbers",
    accepts: |it| (ITEMS.accepts)(it) && it.item().is_some_and(Type::is_number),
};
const ORDERED: Takes = Takes {
    words: "an array or a list of numbers, `A` or `S`",
    accepts: |it| matches!(it, Type::Array(item, _) | Type::List(item) if is_ordered(item)),
};

/// `min` and `max` take any number of further arguments, like their last.
fn parameters(rule: Library) -> &'static [Takes] {
    match rule {
        Length | Empty => &[SIZED],
        Exact => &[FIXED],
        Kind => &[ANY],
        Abs | Sign | Floor | Ceil | Round => &[NUMBER],
        Min | Max => &[NUMBER, NUMBER],
        Clamp => &[NUMBER, NUMBER, NUMBER],
        Gcd => &[INTEGER, INTEGER],
        Ord => &[CHARACTER],
        Chr => &[INTEGER],
        Upper | Lower | Trim | ParseZ | ParseR => &[TEXT],
        Find | Contains | Split => &[TEXT, TEXT],
        Replace => &[TEXT, TEXT, TEXT],
        Join => &[ITEMS, TEXT],
        Sum => &[NUMBERS],
        Sorted => &[ORDERED],
        Reverse | First | Last => &[SEQUENCE],
    }
}

fn result(rule: Library, arguments: &[Expr]) -> Type {
    let first = &arguments[0].ty;
    match rule {
        Length => Type::Natural,
        Sign | Floor | Ceil | Round | Gcd | Ord | Find | ParseZ => Type::Integer,
        ParseR => Type::Real,
        Contains | Empty => Type::Boolean,
        Chr => Type::Character,
        Exact | Kind | Upper | Lower | Trim | Replace | Join => Type::Text,
        Split => Type::List(Type::Text.into()),
        Abs | Min | Max | Clamp => {
            let common = arguments.iter().fold(Type::Untyped, |common, it| arithmetic(&common, &it.ty));
            // A real literal may be stored in a `Q`, but any other `R` would lose digits there.
            let is_real = |it: &Expr| *it.ty.base() == Type::Real && !matches!(it.kind, ExprKind::Literal(_));
            if is_too_wide(&common) || arguments.iter().any(is_real) { Type::Real } else { defaulted(&common) }
        }
        Sum => first.item().map_or(Type::Unknown, |it| it.base().clone()),
        First | Last => first.item().cloned().unwrap_or(Type::Unknown),
        Sorted | Reverse => first.clone(),
    }
}

impl Checker<'_> {
    pub(super) fn library_call(&mut self, rule: Library, name: &str, node: &ast::Call) -> Expr {
        let (range, takes) = (node.range(), parameters(rule));
        let nodes = node.arguments().into_iter().flat_map(|it| it.items());
        let arguments: Vec<_> =
            nodes.map(|it| self.plain_argument(&it, "a built-in rule takes no named argument")).collect();
        let is_open = matches!(rule, Min | Max);
        if arguments.len() < takes.len() || arguments.len() > takes.len() && !is_open {
            let (more, given) = (if is_open { " or more" } else { "" }, arguments.len());
            let message = format!("`{name}` takes {}{more}, not {given}", count(takes.len(), "argument"));
            return self.fail(Code::WrongArguments, range, message);
        }
        let mut checked = Vec::new();
        for (at, argument) in arguments.into_iter().enumerate() {
            let takes = &takes[at.min(takes.len() - 1)];
            let argument = if at > 0 && (takes.accepts)(&Type::Text) { as_text(argument) } else { argument };
            if !(takes.accepts)(&argument.ty) {
                let message = format!("`{name}` takes {}, but this is `{}`", takes.words, argument.ty);
                return self.reject(Code::BadBuiltIn, argument.range, &[&argument.ty], message);
            }
            checked.push(argument);
        }
        Expr { ty: result(rule, &checked), kind: ExprKind::Library(rule, checked), range }
    }
}
