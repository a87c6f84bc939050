//! `burin learn`, `burin handout` and `burin grade`, on a teacher's own lesson.

use std::fs;

use tempfile::TempDir;

use crate::support::{Ended, burin, finish};

const LESSON: &str = "\
⍝ %% md
⍝ # Shop

⍝ %% data
shop←•csv •nget \"./shop.csv\"
taxed←{⍵×1.5}

⍝ %% md
⍝ Total `v` with tax.

⍝ %% given
v←shop.price

⍝ %% exercise total
taxed +/v
⍝ random: v←1+¿SIZE⍴9
⍝ hint: First sum.
⍝ hint: Then tax.
⍝ wrong: +/v

⍝ %% given
v←2 4 9

⍝ %% exercise mean
mean←+/÷≢
⍝ check: mean v
⍝ random: v←¿SIZE⍴9
⍝ without: {
⍝ marks: 2
";

/// A folder with the lesson and its data, which is also the user's home.
struct Class(TempDir);

impl Class {
    fn new() -> Self {
        let class = Self(TempDir::new().unwrap());
        class.write("lesson.bpl", LESSON);
        class.write("shop.csv", "item,price\ntea,3\njam,5\n");
        class
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, args: &[&str], input: &str) -> Ended {
        let mut command = burin(self.0.path(), args);
        finish(command.env("HOME", self.0.path()).env("XDG_DATA_HOME", self.0.path()), input.as_bytes())
    }

    fn succeed(&self, args: &[&str], input: &str) -> String {
        let ended = self.run(args, input);
        assert_eq!((ended.status, &*ended.stderr), (0, ""), "{}", ended.stdout);
        ended.stdout
    }

    /// The row of CSV that each submission gets, without its name.
    fn grade(&self, submissions: &[Vec<u8>]) -> Vec<String> {
        submissions.iter().enumerate().for_each(|(at, bytes)| self.write(&format!("in/{at:02}.bpl"), bytes));
        let csv = self.succeed(&["grade", "lesson.bpl", "in", "--csv", "-"], "");
        csv.lines().skip(1).map(|row| row.split_once(',').unwrap().1.into()).collect()
    }
}

fn submission(total: &str, mean: &str) -> Vec<u8> {
    format!("⍝ %% exercise total\n{total}\n\n⍝ %% exercise mean\n{mean}\n").into()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("{part} in\n{text}")).1);
}

#[test]
fn a_wrong_answer_gets_its_smallest_input_both_results_and_a_lint() {
    let shown = Class::new().succeed(&["learn", "lesson.bpl"], "12\n]skip\nmean←{+/÷≢⍵}\nmean←+/÷≢v\nmean←⌈/\n");
    assert_in_order(&shown, &["Shop", "Total `v` with tax.", "v←shop.price", "Exercise 1 of 2", "››› 12", "Not yet."]);
    assert_in_order(&shown, &["v is [", "Expected  │  Yours", "│  12", "Exercise 2", "without `{`", "Note:", "+/÷≢ v"]);
    assert_in_order(&shown, &["››› mean←⌈/", "v is ", "mean v", "You have solved 0 of this lesson's 2 exercises."]);
    let (_, last) = shown.rsplit_once("v is ").unwrap();
    assert_eq!(last.lines().next().unwrap().split(' ').count(), 2, "one item can't show it, and two can");
}

#[test]
fn hints_come_one_at_a_time_and_then_the_solution() {
    let class = Class::new();
    let first = class.succeed(&["learn", "lesson.bpl"], "]hint\n");
    assert!(first.contains("Hint 1 of 2. First sum.") && !first.contains("Then tax") && !first.contains("+/v"));
    assert_in_order(
        &class.succeed(&["learn", "lesson.bpl"], "hint\r\n]hint"),
        &["Hint 2 of 2. Then tax.", "taxed +/v"],
    );
}

#[test]
fn a_learner_can_try_code_and_survive_it() {
    let input = "]try 10×v\n]help ⍴\n]nonsense\n2`timesv\n{∇⍵}0\n(1\n2)\n1.5×+/v\n]quit\nmean←+/÷≢\n";
    let shown = Class::new().succeed(&["learn", "lesson.bpl"], input);
    assert_in_order(
        &shown,
        &["\n30 50\n", "Reshape", "]skip", "press Tab", "TIMEOUT", "Right, on all 11 inputs", "solved 1 of"],
    );
}

#[test]
fn progress_is_listed_and_taken_up_again() {
    let class = Class::new();
    assert_in_order(
        &class.succeed(&["learn"], "children+adults\nprice+count\n"),
        &["Typing glyphs", "`burin learn 1`"],
    );
    let list = class.succeed(&["learn", "--list"], "");
    assert_eq!(list.lines().count(), burin_course::lessons(&burin_languages::ALL[0]).len());
    assert_in_order(&list, &[" 1  Typing glyphs", "1 of 7 solved\n 2  Arrays", "0 of 8 solved"]);
    let again = class.succeed(&["learn", "1"], "]back\n");
    assert_in_order(&again, &["Exercise 2 of 7", "price+count", "Exercise 1 of 7, which you have solved", "children+"]);
    assert!(class.run(&["learn", "0"], "").stderr.contains("there is no lesson 0: choose from 1 to"));
}

#[test]
fn the_students_copy_has_no_solutions_and_can_be_filled_in() {
    let class = Class::new();
    class.succeed(&["handout", "lesson.bpl", "--out", "copy.bpl"], "");
    let copy = class.read("copy.bpl");
    assert_eq!(copy, class.succeed(&["handout", "lesson.bpl"], ""));
    assert!(["+/", "random", "First sum", "check"].iter().all(|secret| !copy.contains(secret)), "{copy}");
    class.write("ada.bpl", format!("{copy}mean←+/÷≢\n"));
    let table = class.succeed(&["grade", "lesson.bpl", "ada.bpl", "copy.bpl", "lesson.bpl"], "");
    let marks = "\
        submission  total  mean  total  out of\n\
        ada.bpl     0      2     2      3\n\
        copy.bpl    0      0     0      3\n\
        lesson.bpl  1      2     3      3\n";
    assert!(table.starts_with("ada.bpl\n  total: There is no answer.\n\n") && table.ends_with(marks), "{table}");
}

#[test]
fn no_command_writes_over_the_teachers_or_students_work() {
    let class = Class::new();
    class.write("ada.txt", "work");
    for args in [
        &["handout", "lesson.bpl", "--out", "./lesson.bpl"][..],
        &["grade", "lesson.bpl", "ada.txt", "--csv", "ada.txt"],
        &["grade", "lesson.bpl", "--csv", "bob.bpl", "ada.txt"],
    ] {
        assert_eq!(class.run(args, "").status, 1, "{args:?}");
    }
    assert_eq!([class.read("lesson.bpl"), class.read("ada.txt")], [LESSON, "work"]);
}

#[test]
fn a_faulty_lesson_is_reported_to_its_teacher() {
    let class = Class::new();
    for (from, to, status, message) in [
        ("⍝ random: v←1+¿SIZE⍴9\n", "", 0, "exercise `total` accepts a constant"),
        ("wrong: +/v", "wrong: +/taxed v", 0, "exercise `total` accepts `+/taxed v`"),
        ("taxed +/v", "v.[1]", 1, "the solution of exercise `total` fails\nwhen v is ["),
        ("v←¿SIZE⍴9", "v←¿size⍴9", 1, "an input of exercise `mean` fails:\nVALUE ERROR"),
        ("⍝ check: mean v\n", "", 1, "the solution of exercise `mean` has no value to compare"),
        ("mean←+/÷≢", "mean←{+/÷≢ ⍵}", 1, "exercise `mean` rejects its own solution"),
        ("shop.csv", "gone.csv", 1, "a data cell fails:\nIO ERROR"),
    ] {
        class.write("lesson.bpl", LESSON.replace(from, to));
        let ended = class.run(&["handout", "lesson.bpl"], "");
        assert!(ended.status == status && ended.stderr.contains(message), "{message}: {ended:?}");
    }
}

#[test]
fn a_bad_answer_loses_only_its_own_mark() {
    let bad = [
        ("{\"timeout\"::∇⍵ ⋄ {∇⍵}0}0", "TIMEOUT"),
        ("{⎕←1e5⍴'x' ⋄ ∇⍵}0", "of output"),
        ("+/⍳2e9", "of memory"),
        ("{1+∇⍵}0", "LIMIT ERROR"),
        ("(+/v", "SYNTAX ERROR"),
        ("12", "wrong value"),
        ("v←3 5 ⋄ taxed +/v", "wrong value"),
        ("⊂⍣200 v", "nested too deeply"),
        ("]clear", "not a command"),
        ("•nget \"lesson.bpl\"", "the sandbox refuses"),
        ("⍎\"•load \"\"./lesson.bpl\"\"\"", "the sandbox refuses"),
        ("\"shop.csv\" •nput \"\"", "the sandbox refuses"),
        ("⎕", "no standard input"),
        ("⎕←\"{\"\"Ok\"\":{}}\"", "should be a number"),
        ("taxed←⊢ ⋄ •prefs [\"kinds\":\"static\"] ⋄ •ex \"shop\"", "wrong value"),
    ];
    let rows = Class::new().grade(&bad.map(|(total, _)| submission(total, "mean←⊢∘(+/÷≢)")));
    for (row, (answer, note)) in rows.iter().zip(bad) {
        assert!(row.starts_with("0,2,2,3,\"total: ") && row.contains(note), "{answer}: {row}");
    }
    assert_eq!(rows.len(), bad.len());
}

#[test]
fn an_answer_sees_the_data_and_its_input_and_nothing_else() {
    let names = "•signal ∊' ',¨•nl 2 3 4";
    let rows = Class::new().grade(&[submission("secret←1 ⋄ taxed +/v", &format!("mean←0 ⋄ {names}"))]);
    assert!(rows[0].to_lowercase().contains(" mean shop taxed v"), "{rows:?}");
}

#[test]
fn a_submission_may_be_saved_in_any_usual_way() {
    let text = String::from_utf8(submission("taxed +/v ⍝ Mine", "⍝ No { here.\nmean←+/÷≢")).unwrap();
    let variants = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replace('\n', "\r"),
        text.replace('\n', "  \n").trim_end().into(),
        text.replace("⍝ %% exercise total", "⍝%%  Exercise\tTotal"),
        format!("(unclosed\n{{∇⍵}}0\n⍝ %% exercise mean\n0\n{text}⍝ %% exercise total\n⍝ %% my notes\n)"),
    ];
    assert_eq!(Class::new().grade(&variants.map(String::into_bytes)), ["1,2,3,3,\"\""; 5]);
}

#[test]
fn a_file_that_cant_be_marked_gets_a_row_that_says_why() {
    let class = Class::new();
    let rows =
        class.grade(&[b"\xff\xfe]\x23".into(), Vec::new(), vec![b' '; 2 << 20], "⍝ %% exercise total\n1".into()]);
    for (row, note) in rows.iter().zip(["isn't UTF-8", "no exercise cells", "longer than", "No cell is tagged"]) {
        assert!(row.starts_with("0,0,0,3,") && row.contains(note), "{row}");
    }
    assert_in_order(&class.succeed(&["grade", "lesson.bpl", "gone.bpl"], ""), &["can't be read", "gone.bpl    0"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_the_lesson_earns_nothing() {
    let class = Class::new();
    std::os::unix::fs::symlink("lesson.bpl", class.0.path().join("eve.bpl")).unwrap();
    let csv = class.succeed(&["grade", "lesson.bpl", ".", "--csv", "-"], "");
    assert!(csv.ends_with("\"notes\"\n\"./eve.bpl\",0,0,0,3,\"The file is a link to the lesson.\"\n"), "{csv}");
}

#[test]
fn no_text_of_a_students_becomes_a_formula_or_moves_the_cursor() {
    let class = Class::new();
    class.write("=1+1.bpl", submission("•signal \"\u{1b}[2J\"\",=2\"", ""));
    let table = class.succeed(&["grade", "lesson.bpl", "=1+1.bpl", "--csv", "marks.csv"], "");
    let csv = class.read("marks.csv");
    assert!(!table.contains('\u{1b}') && !csv.contains('\u{1b}'));
    let row = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
    assert!(
        row.len() == 6 && &row[0] == "'=1+1.bpl" && row[5].starts_with("total: ") && row[5].contains("\",=2"),
        "{csv}"
    );
}

#[test]
fn the_manuals_lesson_is_sound() {
    let page = fs::read_to_string(crate::support::root().join("docs/teaching.md")).unwrap();
    let (class, block) = (Class::new(), page.split("```bpl\n").nth(1).unwrap());
    class.write("lesson.bpl", block.split_once("```").unwrap().0);
    assert!(class.succeed(&["handout", "lesson.bpl"], "").contains("Write your answer"));
    class.succeed(&["lesson.bpl"], "");
}
