//! The input method, and the layouts that can be checked with no outside program. `../xkb.py` checks the rest.

mod input;
mod layouts;
