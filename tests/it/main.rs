//! The tests that span layers. Most treat the `burin` binary as a black box.

mod bee;
mod calculus;
mod check;
mod command_line;
mod examples;
mod export;
mod find;
mod formatting;
mod install;
mod layers;
mod lessons;
mod manifest;
mod read;
mod refactorings;
mod sandbox;
mod server;
mod support;
mod teaching;
mod tidy;
mod trace;
mod transcripts;
mod worker;
