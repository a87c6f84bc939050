//! Completion and inspection, from the analysis of a cell as if it followed those that have run.

use burin_ide_core::{Database, FilePosition, TextSize, typing};
use burin_keyboards::{InputMethod, Settings};
use burin_languages::Hosted;
use serde_json::{Value, json};

pub struct Assistant {
    hosted: &'static Hosted,
    db: Database,
    keyboard: Settings,
    /// The code that has run without failing, each input ending its line.
    history: String,
}

impl Assistant {
    pub fn new(hosted: &'static Hosted) -> Self {
        // A kernel has nowhere to report a mistake in the settings. The REPL and the server do.
        let keyboard = Settings::load().unwrap_or_default();
        Self { hosted, db: burin_languages::database(), keyboard, history: String::new() }
    }

    pub fn remember(&mut self, code: &str) {
        self.history.extend([code, "\n"]);
    }

    pub fn complete(&mut self, code: &str, cursor: usize) -> Value {
        let method = InputMethod::new(self.hosted.records, &self.keyboard);
        let (found, offset) = match typing::completions(&method, &code[..cursor]) {
            Some(glyphs) => (glyphs, 0),
            None => {
                let at = self.position(code, cursor);
                (self.hosted.language.completions(&self.db, at), self.history.len())
            }
        };
        // All the matches must replace one range.
        let range = found.first().map(|it| it.edit.range);
        let found = found.iter().filter(|it| Some(it.edit.range) == range);
        let [start, end] =
            range.map_or([cursor; 2], |it| [it.start(), it.end()].map(|at| usize::from(at).saturating_sub(offset)));
        let [start, end] = [start, end].map(|at| code[..at].chars().count());
        let described = found.clone().map(|it| {
            json!({ "start": start, "end": end, "text": it.edit.text, "type": it.detail.as_deref().unwrap_or_default() })
        });
        json!({
            "status": "ok",
            "matches": found.map(|it| &it.edit.text).collect::<Vec<_>>(),
            "cursor_start": start,
            "cursor_end": end,
            "metadata": { "_jupyter_types_experimental": described.collect::<Value>() },
        })
    }

    pub fn inspect(&mut self, code: &str, cursor: usize) -> Value {
        let at = self.position(code, cursor);
        let hover = self.hosted.language.hover(&self.db, at, &self.keyboard).map(|it| it.markdown);
        let data = hover.as_ref().map_or(json!({}), |text| json!({ "text/plain": text, "text/markdown": text }));
        json!({ "status": "ok", "found": hover.is_some(), "data": data, "metadata": {} })
    }

    fn position(&mut self, code: &str, cursor: usize) -> FilePosition {
        let path = format!("cells.{}", self.hosted.records.extension);
        let file = self.db.set_text(path, format!("{}{code}", self.history));
        FilePosition { file, offset: TextSize::of(&*self.history) + TextSize::of(&code[..cursor]) }
    }
}
