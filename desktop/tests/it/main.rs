//! The whole app, driven through what a screen reader would see, with real worker processes and real files.

mod cells;
mod editing;
mod files;
mod outputs;
mod running;
mod support;
mod teaching;
