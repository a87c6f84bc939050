//! Each structural kernel against a plain oracle, at sizes and ranges that reach every path.

use std::cmp::Ordering;

use burin_array::*;
use fastrand::Rng;

const SIZES: [usize; 7] = [0, 1, 7, 60, 700, 5_000, 70_000];

/// Vectors of one length in every storage, with ranges from tiny to full.
fn vectors(rng: &mut Rng, len: usize) -> Vec<Array> {
    fn of<T: Item + Copy>(len: usize, mut item: impl FnMut() -> T) -> Array {
        Array::vector((0..len).map(|_| item()).collect())
    }
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, 1.5, 1.5 + f64::EPSILON, -1e300];
    let wide: Vec<_> = (0..=len / 2).map(|_| rng.i64(..)).collect();
    vec![
        of(len, || rng.bool()),
        of(len, || rng.u8(..)),
        of(len, || rng.i16(..)),
        of(len, || rng.i32(-500_000..500_000)),
        of(len, || rng.i32(-300..300) * 7_000_001),
        of(len, || wide[rng.usize(..wide.len())]),
        of(len, || (rng.i64(-2..2) << 61) + rng.i64(0..9)),
        of(len, || rng.f32() - 0.5),
        of(len, || f64::from(rng.i32(-900..900)) / 7.0),
        of(len, || f64::from(rng.i32(-900..900))),
        of(len, || odd[rng.usize(..odd.len())]),
        of(len, || rng.char('a'..='⍳')),
    ]
}

fn strings(rng: &mut Rng, len: usize) -> Array {
    let string = |_| {
        "long prefix ".repeat(rng.usize(..3))
            + &(0..rng.usize(..4)).map(|_| rng.char('\0'..'\u{4}')).collect::<String>()
    };
    Array::list((0..len).map(string).map(|string| Value::from(&*string)).collect()).unwrap()
}

/// The first few items of each row.
fn lists(rng: &mut Rng, matrix: &Array) -> Array {
    let list = |row: usize| {
        let len = rng.usize(..4);
        matrix.slice(Layout::vector(len), 3 * row..3 * row + len).unwrap().into()
    };
    Array::list((0..matrix.shape()[0]).map(list).collect()).unwrap()
}

/// The vectors, such items as matrices and as vectors of vectors, and strings.
fn arrays(rng: &mut Rng, len: usize) -> Vec<Array> {
    let columns = |it: Array| it.with_layout(Layout::plain(&[len, 3]));
    let matrices: Vec<_> = vectors(rng, 3 * len).into_iter().map(columns).collect();
    let lists: Vec<_> = matrices.iter().map(|matrix| lists(rng, matrix)).collect();
    vectors(rng, len).into_iter().chain(matrices).chain(lists).chain([strings(rng, len)]).collect()
}

fn cells(array: &Array) -> Vec<Value> {
    let cells = Cells::new(array.clone().into(), array.rank() - 1);
    (0..array.shape()[0]).map(|at| cells.get(at).unwrap()).collect()
}

#[test]
fn grade_and_sort_agree_with_a_stable_sort_by_comparison() {
    let (cx, rng) = (&Context::default(), &mut Rng::with_seed(1));
    for y in SIZES.into_iter().flat_map(|len| if len > 5_000 { vectors(rng, len) } else { arrays(rng, len) }) {
        let cells = cells(&y);
        for (direction, ahead) in [(Direction::Up, Ordering::Less), (Direction::Down, Ordering::Greater)] {
            let grade = grade(cx, &y, direction).unwrap();
            let in_order = |&a: &i32, &b: &i32| match order(cx, &cells[a as usize], &cells[b as usize]).unwrap() {
                Ordering::Equal => a < b,
                order => order == ahead,
            };
            assert!(grade.len() == cells.len() && grade.is_sorted_by(in_order), "{:?} {}", y.kind(), y.layout());
            let by_grade = y.along(cx, 0, Positions::Narrow(&grade), None).unwrap();
            assert!(matches(cx, &sort(cx, &y, direction).unwrap().into(), &by_grade.into()));
        }
    }
}

#[test]
fn searches_find_the_first_cell_that_matches() {
    let (cx, rng) = (&Context::default(), &mut Rng::with_seed(2));
    for y in [0, 1, 7, 60, 300].into_iter().flat_map(|len| arrays(rng, len)) {
        let (cells, half) = (cells(&y), y.shape()[0] / 2);
        let first = |cell| cells.iter().position(|other| matches(cx, other, cell)).unwrap();
        let firsts: Vec<_> = cells.iter().map(first).collect();
        let x = y.along(cx, 0, Positions::all(half), None).unwrap();
        let found = index_of(cx, &x, &y.clone().into(), cells.len()).unwrap();
        assert!(found.iter().map(|&at| at as usize).eq(firsts.iter().map(|&at| at.min(half))), "{:?}", y.kind());
        let classes = classify(cx, &y).unwrap();
        assert_eq!(first_occurrences(cx, &y).unwrap(), classes.firsts);
        assert!(classes.ids.iter().map(|&id| classes.firsts[id as usize]).eq(firsts), "{:?}", y.kind());
    }
}

#[test]
fn a_table_that_grows_keeps_its_classes() {
    let items: Vec<i64> = (0..200_000).map(|at| at % 100_000 * 1_000_003).collect();
    let classes = classify(&Context::default(), &Array::vector(items)).unwrap();
    assert!(classes.firsts.into_iter().eq(0..100_000));
    assert!(classes.ids.into_iter().eq((0..200_000).map(|at| at % 100_000)));
}

#[test]
fn intervals_count_the_boundaries_up_to_each_query() {
    let (cx, rng) = (&Context::default(), &mut Rng::with_seed(3));
    for (x, y) in arrays(rng, 21).into_iter().zip(arrays(rng, 1200)) {
        let x = sort(cx, &x, Direction::Up).unwrap();
        let bounds = cells(&x);
        let count = |query| bounds.iter().filter(|bound| order(cx, bound, &query).unwrap().is_le()).count() as i32;
        assert!(intervals(cx, &x, &y, 1200).unwrap().into_iter().eq(cells(&y).into_iter().map(count)));
    }
}

#[test]
fn find_marks_each_place_where_the_pattern_starts() {
    let (cx, rng) = (&Context::default(), &mut Rng::with_seed(6));
    for (y, len) in vectors(rng, 700).into_iter().flat_map(|y| [1, 2, 5].map(|len| (y.clone(), len))) {
        let run = |start| y.along(cx, 0, Positions::range(start, len), None).unwrap();
        let starts = (0..y.len()).map(|at| at + len <= y.len() && matches(cx, &run(at).into(), &run(300).into()));
        assert!(find(cx, &run(300), &y).unwrap().into_iter().eq(starts), "{:?}", y.kind());
    }
}

#[test]
fn compress_keeps_the_marked_items() {
    let (cx, rng) = (&Context::default(), &mut Rng::with_seed(4));
    for (len, density) in SIZES.into_iter().chain([300_000]).flat_map(|len| [0.0, 0.02, 0.5, 1.0].map(|it| (len, it))) {
        let mask: Vec<_> = (0..len).map(|_| rng.f64() < density).collect();
        let expected: Vec<_> = (0..len as i32).filter(|&at| mask[at as usize]).collect();
        let kept = Array::vector((0..len as i32).collect()).compress(cx, 0, &mask).unwrap();
        assert_eq!(kept.as_slice::<i32>().unwrap(), expected);
        assert_eq!(true_positions(cx, &mask).unwrap().as_slice::<i32>().unwrap(), expected);
    }
}

#[test]
fn gather_reads_the_offsets_of_any_mapping() {
    let (cx, rng) = (&Context::default(), &mut Rng::with_seed(5));
    for round in 0..400 {
        let shape: Vec<_> = (0..rng.usize(1..4)).map(|_| rng.usize(1..if round % 8 == 0 { 70 } else { 9 })).collect();
        let layout = Layout::plain(&shape);
        let y = Array::new(layout.clone(), (1..=layout.count() as i32).collect());
        let mut axes: Vec<_> = shape.iter().copied().zip(layout.strides()).collect();
        rng.shuffle(&mut axes);
        let mut mapping = Mapping::default();
        for (len, stride) in axes {
            let positions = match rng.u8(..7) {
                0 => Positions::Stepped { first: len - 1, step: -1, len },
                1 => Positions::Padded { before: rng.usize(..3), count: len, len: len + 3 },
                2 => Positions::Cyclic { first: rng.usize(..len), period: len, len: rng.usize(1..3 * len) },
                3 => {
                    (0..len).map(|_| if rng.u8(..9) == 0 { FILL } else { rng.usize(..len) }).collect::<Vec<_>>().into()
                }
                _ => Positions::all(len),
            };
            mapping.push(positions, stride);
        }
        let offsets = mapping.offsets().unwrap();
        let gathered = y.gather(cx, Layout::vector(offsets.len()), &mapping, None).unwrap();
        let expected = offsets.iter().map(|&at| Some(at.wrapping_add(1) as i64));
        assert!(gathered.items().map(|item| item.as_whole()).eq(expected), "{mapping:?}");
    }
}

#[test]
fn every_large_kernel_stops_for_an_interrupt() {
    let cx = &Context::default();
    let y = Array::vector((0..100_000).map(|at| f64::from(at).sin()).collect());
    cx.interrupt.raise();
    assert!(sort(cx, &y, Direction::Up).is_err() && grade(cx, &y, Direction::Up).is_err());
    assert!(classify(cx, &y).is_err() && index_of(cx, &y, &y.clone().into(), y.len()).is_err());
    assert!(intervals(cx, &y, &y, y.len()).is_err() && find(cx, &y, &y).is_err());
    assert!(y.compress(cx, 0, &vec![true; y.len()]).is_err());
    assert!(y.along(cx, 0, Positions::Cyclic { first: 1, period: y.len(), len: y.len() }, None).is_err());
}

#[test]
fn pieces_hold_the_items_of_their_ranges() {
    let (cx, mut rng) = (Context::default(), Rng::with_seed(1));
    let mut cuts: Vec<_> = (0..150).map(|_| rng.usize(..=5000)).collect();
    cuts.sort();
    for array in vectors(&mut rng, 5000).into_iter().chain([strings(&mut rng, 5000)]) {
        let ranges = cuts.windows(2).map(|pair| pair[0]..pair[1]);
        for (piece, range) in array.pieces(&cx, ranges.clone()).unwrap().items().zip(ranges) {
            assert!(matches(&cx, &piece, &array.slice(Layout::vector(range.len()), range).unwrap().into()));
        }
    }
}

#[test]
fn rows_are_ordered_as_each_would_be_alone() {
    let (cx, mut rng) = (Context::default(), Rng::with_seed(2));
    for (len, direction) in [(1, Direction::Up), (7, Direction::Down), (20, Direction::Up), (128, Direction::Down)] {
        for rows in vectors(&mut rng, 5 * len).into_iter().map(|it| it.with_layout(Layout::plain(&[5, len]))) {
            let ordered = |grades| cells(&order_rows(&cx, &rows, direction, grades).unwrap().unwrap());
            for ((row, sorted), graded) in cells(&rows).iter().zip(ordered(false)).zip(ordered(true)) {
                let row = row.as_array().unwrap();
                assert!(matches(&cx, &sorted, &sort(&cx, row, direction).unwrap().into()));
                assert!(matches(&cx, &graded, &Array::vector(grade(&cx, row, direction).unwrap()).into()));
            }
        }
    }
}
