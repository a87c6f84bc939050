//! Times `burin grade` on a class of 100, for the last lesson of the course: `cargo bench -p burin-cli --bench grade`.
//!
//! Most answers are right, which costs the most, since they meet every input. One submission in ten misbehaves.

use std::error::Error;
use std::fs;
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;

const STUDENTS: usize = 100;

/// Answers that loop, flood, exhaust memory, recurse for ever and don't parse.
const UNRULY: [&str; 5] = ["{∇⍵}0", "{⎕←1e4⍴'x' ⋄ ∇⍵}0", "{∇⍵,⍵}⍳9", "{1+∇⍵}0", "(1+"];

fn main() -> Result<(), Box<dyn Error>> {
    let language = &burin_languages::ALL[0];
    let lessons = burin_course::lessons(language);
    let (lesson, folder) = (lessons.last().ok_or("there are no lessons")?, TempDir::new()?);
    let (mut random, mut expected) = (fastrand::Rng::with_seed(1), Vec::new());
    for student in 0..STUDENTS {
        let (mut text, mut total) = (String::new(), 0);
        for (at, exercise) in lesson.exercises.iter().enumerate() {
            let answer = match (student % 10, at, random.u8(..5)) {
                (0, 0, _) => UNRULY[student / 10 % UNRULY.len()],
                (.., 0) => &exercise.wrong[0],
                _ => &exercise.solution,
            };
            total += if answer == exercise.solution { exercise.marks } else { 0 };
            text += &format!("{} %% exercise {}\n{answer}\n", language.records.comment, exercise.name);
        }
        fs::write(folder.path().join(format!("{student:03}.{}", language.records.extension)), text)?;
        expected.push(total);
    }

    let (mut command, start) = (Command::new(env!("CARGO_BIN_EXE_burin")), Instant::now());
    let output = command.args(["grade", &lessons.len().to_string(), "--csv", "-"]).arg(folder.path()).output()?;
    let seconds = start.elapsed().as_secs_f64();

    let mut totals = Vec::<u32>::new();
    for row in csv::Reader::from_reader(&*output.stdout).records() {
        totals.push(row?[1 + lesson.exercises.len()].parse()?);
    }
    assert_eq!(totals, expected, "{}", String::from_utf8_lossy(&output.stderr));
    println!("{STUDENTS} submissions of {} exercises were marked in {seconds:.1} s", lesson.exercises.len());
    Ok(())
}
