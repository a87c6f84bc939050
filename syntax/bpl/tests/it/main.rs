//! Tests of the lexer and parser.

mod laws;
mod trees;
