//! The course that comes with Burin: the files in `lessons`, in a folder for each language.

use std::sync::Arc;

use burin_languages::Hosted;

use crate::Lesson;

struct BuiltIn {
    language: &'static str,
    name: &'static str,
    text: &'static str,
}

static FILES: &[BuiltIn] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

pub fn has_lessons(language: &Hosted) -> bool {
    FILES.iter().any(|file| file.language == language.records.name)
}

/// A language's lessons, in order. There may be none.
pub fn lessons(language: &'static Hosted) -> Vec<Arc<Lesson>> {
    let files = || FILES.iter().filter(|file| file.language == language.records.name);
    let stem = |file: &BuiltIn| file.name.strip_suffix(language.records.extension)?.strip_suffix('.');
    let lesson = |file: &BuiltIn| {
        // Progress is kept under the name without its number, so that lessons can be added in between.
        let id = format!("{}/{}", file.language, stem(file)?.split_once('-')?.1);
        let mut lesson = Lesson::parse(language, id, file.text).expect("the tests read every built-in lesson");
        let data = files().filter(|it| stem(it).is_none() && file.text.contains(it.name));
        lesson.files = data.map(|it| (it.name, it.text)).collect();
        Some(Arc::new(lesson))
    };
    files().filter_map(lesson).collect()
}
