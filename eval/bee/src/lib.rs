//! Running Bee.
//!
//! Each rule is lowered from the typed tree, on its first call, to register [`code`] on plain 64-bit words. A scalar is
//! its word, and anything else is a handle on an object in the [`store`]. The [`machine`] interprets that code, and
//! what runs often is [`compile`]d. Compiled code hands back to the machine at anything out of the ordinary, so
//! failures, trials and coroutines have one home.
//!
//! This crate is internal to Burin: its interface may change in any release.

mod catalogue;
mod code;
mod compare;
mod compile;
mod fault;
mod library;
mod lower;
mod machine;
mod number;
mod service;
mod session;
mod store;
mod text;
mod trace;

pub use session::start;
