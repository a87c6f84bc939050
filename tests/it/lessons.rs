//! The built-in course: every solution passes, every wrong answer fails, and every glyph is taught before it is needed.

use std::fs;
use std::sync::Arc;

use burin_course::{Lesson, Marker, Part};
use burin_keyboards::{InputMethod, Settings};
use burin_languages::ALL;
use tempfile::TempDir;

use crate::support::{assert_none, burin, files, finish, root};

fn lessons() -> Vec<Arc<Lesson>> {
    ALL.iter().flat_map(burin_course::lessons).collect()
}

fn marker(lesson: &Arc<Lesson>) -> Marker {
    Marker::new(env!("CARGO_BIN_EXE_burin").into(), lesson.clone())
}

#[test]
fn each_exercise_has_generated_inputs_hints_and_a_wrong_answer() {
    let lessons = lessons();
    let exercises = || lessons.iter().flat_map(|lesson| lesson.exercises.iter().map(move |it| (&lesson.id, it)));
    assert!(lessons.len() >= 12 && exercises().count() >= 80);
    let lacking = exercises().filter(|(_, it)| it.random.is_empty() || it.hints.len() < 2 || it.wrong.is_empty());
    assert_none(lacking.map(|(id, exercise)| format!("{id}: {}", exercise.name)));
    let telling = exercises().filter(|(_, it)| it.hints.iter().any(|hint| hint.contains(&it.solution)));
    assert_none(telling.map(|(id, exercise)| format!("{id}: a hint for {} gives the solution", exercise.name)));
}

#[test]
fn solutions_pass_and_wrong_answers_and_constants_fail() {
    let faults = |lesson: &Arc<Lesson>| {
        let faults = marker(lesson).audit().unwrap_or_else(|fault| vec![fault]);
        faults.into_iter().map(|fault| format!("{}: {fault}", lesson.id)).collect::<Vec<_>>()
    };
    assert_none(lessons().iter().flat_map(faults));
}

#[test]
fn examples_run_in_the_sandbox() {
    let exchanges: Vec<_> = lessons().iter().flat_map(|lesson| marker(lesson).examples().unwrap()).flatten().collect();
    assert!(exchanges.iter().flat_map(|it| &it.outputs).any(|it| it.svg.is_some()));
    assert_none(exchanges.into_iter().filter_map(|it| it.error));
}

#[test]
fn lessons_and_their_students_copies_run_as_scripts() {
    let folder = TempDir::new().unwrap();
    let mut paths: Vec<_> =
        ALL.iter().flat_map(|it| files(&root().join("course/lessons"), it.records.extension)).collect();
    assert_eq!(paths.len(), lessons().len());
    for (at, lesson) in lessons().iter().enumerate() {
        paths.push(folder.path().join(format!("{at}.{}", lesson.language.records.extension)));
        fs::write(paths.last().unwrap(), lesson.students_copy()).unwrap();
        lesson.files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    }
    let runs = paths.iter().map(|path| finish(&mut burin(folder.path(), &[path.to_str().unwrap()]), b""));
    assert_none(runs.filter(|ended| ended.status != 0 || !ended.stderr.is_empty()).map(|ended| ended.stderr));
}

#[test]
fn the_prose_says_how_to_type_each_glyph_before_a_solution_needs_it() {
    for language in ALL {
        let method = InputMethod::new(language.records, &Settings::default());
        let (mut taught, mut faults) = (String::new(), Vec::new());
        for lesson in burin_course::lessons(language) {
            for part in &lesson.parts {
                match part {
                    Part::Prose(text) => {
                        for name in text.split("``").skip(1).step_by(2).map(str::trim) {
                            match method.expansion(name) {
                                Some(edit) => taught += &edit.insert,
                                None => faults.push(format!("{}: {name} types nothing", lesson.id)),
                            }
                        }
                    }
                    Part::Exercise(at) => {
                        let needed = lesson.exercises[*at].solution.chars();
                        let untaught = needed.filter(|&it| !it.is_ascii() && !taught.contains(it));
                        faults.extend(untaught.map(|glyph| format!("{}: {glyph} hasn't been taught", lesson.id)));
                    }
                    Part::Code(_) => {}
                }
            }
        }
        assert_none(faults);
    }
}
