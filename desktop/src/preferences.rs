//! What the window remembers from one day to the next: its look, and the recent files.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::{Context, ThemePreference};
use serde::{Deserialize, Serialize};

const FILE_NAME: &str = "notebook.json";
const VERSION: u32 = 1;
const MAX_RECENT: usize = 10;
const ZOOMS: [f32; 11] = [0.6, 0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5];

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    version: u32,
    pub theme: Shade,
    zoom: f32,
    pub side: Option<Side>,
    pub glyph_bar: bool,
    pub tree_strip: bool,
    pub glyph_names: bool,
    /// The latest comes first.
    pub recent: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Shade {
    System,
    Light,
    Dark,
}

/// What the side panel can show.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Side {
    Names,
    Help,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            theme: Shade::System,
            zoom: 1.0,
            side: Some(Side::Names),
            glyph_bar: true,
            tree_strip: true,
            glyph_names: false,
            recent: Vec::new(),
        }
    }
}

impl Preferences {
    /// Nothing here is precious, so a file that can't be read gives the defaults.
    pub fn load(folder: &Path) -> Self {
        let read = fs::read(folder.join(FILE_NAME)).ok().and_then(|bytes| serde_json::from_slice::<Self>(&bytes).ok());
        read.filter(|it| it.version == VERSION).unwrap_or_default()
    }

    /// Makes a change here and in the file, which another window may have changed in other ways.
    pub fn change(&mut self, folder: &Path, change: impl Fn(&mut Self)) {
        let mut stored = Self::load(folder);
        change(self);
        change(&mut stored);
        if let Ok(bytes) = serde_json::to_vec_pretty(&stored) {
            _ = fs::create_dir_all(folder).and_then(|()| burin_languages::save(&folder.join(FILE_NAME), &bytes));
        }
    }

    pub fn apply(&self, ctx: &Context) {
        ctx.set_zoom_factor(ZOOMS[self.zoom_step()]);
        ctx.set_theme(match self.theme {
            Shade::System => ThemePreference::System,
            Shade::Light => ThemePreference::Light,
            Shade::Dark => ThemePreference::Dark,
        });
    }

    /// No steps restores the usual size.
    pub fn zoom_by(&mut self, steps: i8) {
        let step = self.zoom_step().saturating_add_signed(steps.into()).min(ZOOMS.len() - 1);
        self.zoom = if steps == 0 { 1.0 } else { ZOOMS[step] };
    }

    pub fn remember(&mut self, file: &Path) {
        // JSON can't hold a path that isn't text.
        if file.to_str().is_some() {
            self.recent.retain(|it| it != file);
            self.recent.insert(0, file.into());
            self.recent.truncate(MAX_RECENT);
        }
    }

    fn zoom_step(&self) -> usize {
        ZOOMS.partition_point(|&zoom| zoom < self.zoom).min(ZOOMS.len() - 1)
    }
}
