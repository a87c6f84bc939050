//! Values that arrays carry but can't look into: functions, and values that the interpreter is tracking.

use std::any::Any;
use std::fmt::Debug;
use std::ops::Deref;
use std::rc::Rc;

use crate::Value;

/// What arrays need from a function or an operator. The interpreter downcasts to get its own type back.
pub trait Callable: Any + Debug {
    fn matches(&self, other: &dyn Callable) -> bool;

    /// How deep its parts nest, which counts towards [`crate::limits::MAX_DEPTH`].
    fn depth(&self) -> usize;

    /// One line of source, given a way to write the values that it holds.
    fn source(&self, write: &dyn Fn(&Value) -> String) -> String;

    /// Its source as one item among others in brackets.
    fn as_item(&self, source: String) -> String {
        source
    }

    /// The source of a scalar that holds it.
    fn as_scalar(&self, source: String) -> String {
        source
    }
}

/// A function or an operator. The second pointer keeps the handle thin, and so a [`Value`] at two words.
#[derive(Clone, Debug)]
pub struct Function(Rc<Box<dyn Callable>>);

impl Function {
    pub fn new(callable: impl Callable) -> Self {
        Self(Rc::new(Box::new(callable)))
    }

    pub fn downcast<T: Callable>(&self) -> Option<&T> {
        (&**self.0 as &dyn Any).downcast_ref()
    }

    /// Whether both handles came from one call of [`Function::new`].
    pub fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for Function {
    type Target = dyn Callable;

    fn deref(&self) -> &dyn Callable {
        &**self.0
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.is(other) || self.matches(&**other)
    }
}

/// A value with a shadow of the same structure, which says where each of its items came from.
///
/// Only the interpreter sees one: it is never an item of an array, nor the argument of a kernel or a primitive.
#[derive(Debug)]
pub struct Tracked {
    /// Which tracker it belongs to. `value` may itself be tracked at an earlier level.
    pub level: usize,
    pub value: Value,
    pub shadow: Value,
}
