//! Procedures, built by hand and run on a small runtime.

use std::sync::atomic::AtomicU8;

use crate::*;

#[derive(Clone, Debug, Default, PartialEq)]
enum Items {
    #[default]
    None,
    Bytes(Vec<u8>),
    Shorts(Vec<i16>),
    Words(Vec<i64>),
    Text(Vec<char>),
}

impl Boxed for Items {
    fn table(&self) -> Option<Table<'_>> {
        let table = match self {
            Self::None => return None,
            Self::Bytes(items) => Table::read(items),
            Self::Shorts(items) => Table::read(items),
            Self::Words(items) => Table::read(items),
            Self::Text(items) => Table::read(items),
        };
        Some(table.of_any_width())
    }

    fn table_mut(&mut self) -> Option<Table<'_>> {
        match self {
            Self::Words(items) => Some(Table::write(items).of_any_width()),
            Self::Text(items) => Some(Table::write(items)),
            _ => self.table(),
        }
    }
}

/// When asked, it appends a word to the table in a slot.
#[derive(Default)]
struct Appender(Slots<Items>);

impl Runtime for Appender {
    type Boxed = Items;

    fn slots(&mut self) -> &mut Slots<Items> {
        &mut self.0
    }

    fn answer(&mut self, _: usize, words: &mut [u64]) -> bool {
        let Items::Words(items) = self.0.get_mut(words[0] as usize) else { return false };
        items.push(words[1] as i64);
        true
    }
}

/// Runs the first procedure at each effort, with the items in slot 1000.
fn run(procedures: &[Procedure], arguments: &[i64], items: Items, stop: u8) -> (Option<i64>, Items) {
    let [quick, thorough] = [Effort::Quick, Effort::Thorough].map(|effort| {
        let (program, mut runtime) = (Program::compile(procedures, effort).unwrap(), Appender::default());
        runtime.0.set(1000, items.clone());
        let arguments: Vec<_> = arguments.iter().map(|&it| it as u64).collect();
        let results = program.run(0, &arguments, &mut runtime, &AtomicU8::new(stop), 64 << 10);
        (results.map(|words| words[0] as i64), runtime.0.take(1000))
    });
    assert_eq!(quick, thorough);
    quick
}

/// Adds up the first `n` items in a slot, and does something with the slot, each index and each total.
fn adder(then: fn(&mut Procedure, Value, Value, Value)) -> [Procedure; 1] {
    let mut it = Procedure::entry(&[Type::I64; 2]);
    let (slot, n, [index, total]) = (it.parameter(0), it.parameter(1), [Type::I64; 2].map(|of| it.variable(of)));
    let [head, body, end] = [(); 3].map(|()| it.block());
    it.jump(head);
    it.start(head);
    let (at, before, one) = (it.get(index), it.get(total), it.integer(1));
    let goes_on = it.function.test(Test::Less, at, n);
    it.branch(goes_on, body, end);
    it.start(body);
    it.poll();
    let item = it.load(slot, Storage::Integer, at);
    let (next, after) = (it.function.binary(Binary::Add, at, one), it.function.binary(Binary::Add, before, item));
    then(&mut it, slot, at, after);
    it.set(index, next);
    it.set(total, after);
    it.jump(head);
    it.start(end);
    it.finish(&[before]);
    [it]
}

#[test]
fn one_loop_reads_integers_of_every_width_within_their_table() {
    let sum = |arguments: [i64; 2], items, stop| run(&adder(|_, _, _, _| {}), &arguments, items, stop).0;
    assert_eq!(sum([1000, 9], Items::Bytes(vec![200; 9]), 0), Some(1800));
    assert_eq!(sum([1000, 5], Items::Shorts(vec![-300, 1, 2, 3, -4]), 0), Some(-298));
    assert_eq!(sum([1000, 2], Items::Words(vec![i64::MIN, 5]), 0), Some(i64::MIN + 5));
    assert_eq!(sum([1000, 3], Items::Words(vec![1, 2]), 0), None);
    assert_eq!(sum([1000, 1], Items::Words(vec![1]), 1), None);
    assert_eq!(sum([1000, 1], Items::Text(vec!['a']), 0), None);
    assert_eq!(sum([-1, 1], Items::Words(vec![1]), 0), None);
}

#[test]
fn a_loop_sees_a_table_that_the_runtime_moves() {
    let doubling = adder(|it, slot, _, total| drop(it.ask(0, &[slot, total], &[])));
    assert_eq!(run(&doubling, &[1000, 41], Items::Words(vec![1]), 0).0, Some(1 << 40));
}

#[test]
fn only_a_table_for_writing_is_written() {
    let scan = adder(|it, slot, at, total| it.store(slot, Storage::Integer, at, total));
    assert_eq!(run(&scan, &[1000, 3], Items::Words(vec![1, 2, 3]), 0), (Some(6), Items::Words(vec![1, 3, 6])));
    assert_eq!(run(&scan, &[1000, 2], Items::Bytes(vec![1, 2]), 0), (None, Items::Bytes(vec![1, 2])));
}

#[test]
fn only_a_character_is_stored_in_text() {
    let mut it = Procedure::entry(&[Type::I64; 3]);
    it.store(it.parameter(0), Storage::Char, it.parameter(1), it.parameter(2));
    it.finish(&[it.parameter(2)]);
    let all = [it];
    for code in [-1, 0, 0xD7FF, 0xD800, 0xDFFF, 0xE000, 0x10_FFFF, 0x11_0000, 1 << 32] {
        let is_stored = run(&all, &[1000, 0, code], Items::Text(vec![' ']), 0).0.is_some();
        assert_eq!(is_stored, u32::try_from(code).ok().and_then(char::from_u32).is_some(), "{code:x}");
    }
    assert_eq!(run(&all, &[1000, 1, 65], Items::Text(vec![' ']), 0).0, None);
}

#[test]
fn division_fails_to_its_block_where_it_would_trap() {
    let mut it = Procedure::entry(&[Type::I64; 2]);
    let failure = it.cold_block();
    it.on_failure(failure);
    let quotient = it.whole(Whole::Quotient, it.parameter(0), it.parameter(1));
    it.finish(&[quotient]);
    it.start(failure);
    let instead = it.integer(99);
    it.finish(&[instead]);
    let all = [it];
    for (x, y) in [(7, 2), (-7, -1), (1, 0), (i64::MIN, -1), (i64::MIN, 1)] {
        assert_eq!(run(&all, &[x, y], Items::None, 0).0, x.checked_div(y).or(Some(99)));
    }
}

#[test]
fn calls_are_bounded_by_the_stack_and_tail_calls_use_none() {
    let countdown = |is_tail: bool| {
        let mut it = Procedure::new(&[Type::I64]);
        let (n, one, [done, more]) = (it.parameter(0), it.integer(1), [(); 2].map(|()| it.block()));
        let (less, is_done) = it.overflowing(Overflowing::SubtractUnsigned, n, one);
        it.branch(is_done, done, more);
        it.start(done);
        it.finish(&[n]);
        it.start(more);
        if is_tail {
            it.tail_call(1, &[less], &[Type::I64]);
        } else {
            let results = it.call(1, &[less], &[Type::I64]);
            it.finish(&results);
        }
        [Procedure::entry_to(1, &[Type::I64], &[Type::I64]), it]
    };
    assert_eq!(run(&countdown(false), &[100], Items::None, 0).0, Some(0));
    assert_eq!(run(&countdown(false), &[1_000_000], Items::None, 0).0, None);
    assert_eq!(run(&countdown(true), &[1_000_000], Items::None, 0).0, Some(0));
}

#[test]
fn dividing_by_a_constant_rounds_towards_zero() {
    for divisor in [2, 3, 7, 10, 64, 1_000_003, (1 << 62) + 1, i64::MAX] {
        for (op, exact) in
            [(Whole::Quotient, i64::wrapping_div as fn(i64, i64) -> i64), (Whole::Remainder, i64::wrapping_rem)]
        {
            let mut it = Procedure::entry(&[Type::I64]);
            let by = it.integer(divisor);
            let result = it.whole(op, it.parameter(0), by);
            it.finish(&[result]);
            let procedures = [it];
            for x in [
                0,
                1,
                -1,
                divisor - 1,
                divisor,
                -divisor,
                1 - divisor,
                i64::MAX,
                i64::MIN,
                i64::MIN / divisor * divisor,
            ] {
                assert_eq!(run(&procedures, &[x], Items::None, 0).0, Some(exact(x, divisor)), "{x} by {divisor}");
            }
        }
    }
}
