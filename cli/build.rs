//! Links `burin` at a fixed address on Linux.
//!
//! Its tables hold tens of thousands of pointers, and relocating them takes a third of the time of `burin -e 1`. The
//! price is that the system randomises the addresses of its libraries, heap and stack, but not of the program itself.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
