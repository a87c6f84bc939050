//! Tests of the array crate through its public interface.

mod arith;
mod kernels;
