//! Any text parses to a tree of the same text, lowers, and binds whatever its names hold.

#![no_main]

use burin_analysis_bpl::hir::Expression;
use burin_analysis_bpl::step::{Category, Op, Step};
use burin_analysis_bpl::{Options, bind, lower};
use burin_fuzz::{mutate, programs, supervise};
use burin_syntax_bpl::{is_incomplete, logical_lines, parse};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let options = Options { hanzi: data.len() % 2 == 1, file: data.len() % 3 == 0 };
    supervise(|_| {
        let tree = parse(&text, options);
        assert_eq!(tree.syntax().to_string(), text);
        assert!(!is_incomplete(&text, options) || !tree.errors.is_empty());
        let program = lower(&text, options);
        let ranges = program.errors.iter().map(|error| error.range).chain(logical_lines(&text, options));
        ranges.for_each(|range| assert!(text.get(std::ops::Range::<usize>::from(range)).is_some()));
        for statement in &program.statements {
            bind_all(&statement.expression, &text[statement.offset.into()..], data.len());
        }
    });
});

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    mutate(data, size, max, seed, programs::change)
});

/// Binds an expression, and those in its dfns, with answers that vary with `seed`.
fn bind_all(expression: &Expression, statement: &str, seed: usize) {
    use Category::*;
    let mut answer = |steps: &[Step]| match (&steps[steps.len() - 1].op, (seed + steps.len() * 7) % 11) {
        (_, 0..6) => Subject,
        (Op::IsCallable(_), _) | (_, 6..9) => Function,
        (_, 9) => MonadicOperator,
        _ => DyadicOperator,
    };
    for (at, step) in bind(expression, &mut answer).steps.iter().enumerate() {
        assert!(statement.get(std::ops::Range::<usize>::from(step.range)).is_some());
        if let Op::Dfn(dfn) = &step.op {
            let inner = dfn.bodies.iter().flatten().flat_map(|it| it.expressions());
            inner.for_each(|expression| bind_all(expression, statement, seed + at));
        }
    }
}
