//! The time from an edit in a 10,000-line Bee file to its diagnostics: `cargo bench -p burin-analysis-bee`.

use std::time::{Duration, Instant};

use burin_analysis_bee::{Mode, diagnostics};
use burin_analysis_core::Database;

const LINES: usize = 10_000;

/// One part of the program. `§` stands for its number, and `¶` for that of the part before.
const PART: &str = r##"
rule Tally§(start_at ∈ Z) => (self ∈ Tally§):
  new self.total := start_at;
  rule .add(n ∈ Z):
    let self.total += n;
  return;
return;

rule step§(n ∈ Z) => (r ∈ Z):
  require n ≥ 0 ∧ step¶(0) ≥ 0;
  new tally := Tally§(n);
  new squares := [k² | k ∈ (1..n) ∧ k % 2 = 0];
  for square ∈ squares do
    let r += square + step¶(n - 1) if square < tally.total;
  repeat;
  let r += length("#(z) of §" ? (r));
return;
"##;

fn main() {
    let parts = LINES.div_ceil(PART.lines().count());
    let part = |at: usize| PART.replace('§', &at.to_string()).replace('¶', &(at - 1).to_string());
    let body: String = (1..=parts).map(part).collect();
    let text =
        format!("rule step0(n ∈ Z) => (r ∈ Z):\nreturn;\n{body}\nrule main:\n  print step{parts}(1);\nreturn;\n");
    let mut db = Database::new("/", |_| None);
    let mut check = |text: &str| {
        let start = Instant::now();
        let file = db.set_text("main.bee", text);
        (diagnostics(&db, file, Mode::Program).len(), start.elapsed())
    };
    let (found, first) = check(&text);
    assert_eq!(found, 0);
    println!("{} lines, first checked in {first:.1?}", text.lines().count());
    let edits = [
        ("a statement", "  for square ∈", "if r > 1 do let r += squares[0] * 2; done;\n"),
        ("a rule", "rule step", "rule fresh(a, b ∈ Z) => (r ∈ Z):\n  let r := a + b;\nreturn;\n"),
    ];
    for (what, place, typed) in edits {
        let mut times: Vec<Duration> = Vec::new();
        for (at, _) in text.match_indices(place).step_by(parts / 5) {
            for (end, _) in typed.char_indices() {
                times.push(check(&[&text[..at], &typed[..end], "\n", &text[at..]].concat()).1);
            }
        }
        times.sort();
        let at = |percent: usize| times[(times.len() - 1) * percent / 100];
        println!(
            "typing {what}, {} keys: median {:.1?}, p95 {:.1?}, most {:.1?}",
            times.len(),
            at(50),
            at(95),
            at(100)
        );
    }
}
