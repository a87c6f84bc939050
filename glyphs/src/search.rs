//! Finds records by their spellings, names and stand-ins.

use crate::record::typed;
use crate::{Category, Character, Effect, Language, MANIFEST, Manifest, Meaning};

impl Manifest {
    pub fn character(&self, glyph: char) -> Option<&'static Character> {
        self.characters.iter().find(|it| it.glyph == glyph)
    }
}

impl Meaning {
    /// Whether a call may use files, the network, the clock or the environment.
    pub fn reaches_outside(&self) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::Input | Effect::Output))
    }
}

impl Language {
    /// The record with this spelling or variant. A system function's name may be in any letter case.
    pub fn by_spelling(&self, spelling: &str) -> Option<&'static Meaning> {
        self.meanings.iter().find(|meaning| match meaning.category {
            Category::System => meaning.spelling.eq_ignore_ascii_case(spelling),
            _ => meaning.spellings().any(|it| it == spelling),
        })
    }

    /// The record that this hanzi stands for when aliases are on.
    pub fn by_alias(&self, hanzi: char) -> Option<&'static Meaning> {
        self.meanings.iter().find(|it| it.aliases.contains(&hanzi))
    }

    /// The record that someone who typed this character probably meant.
    pub fn by_lookalike(&self, character: char) -> Option<&'static Meaning> {
        self.meanings.iter().find(|it| it.lookalikes.contains(&character))
    }

    /// The record with this name, in any letter case and with or without hyphens: its character's name, a valence's
    /// name or its own. A glyph comes before a system function of the same name.
    pub fn by_name(&self, name: &str) -> Option<&'static Meaning> {
        let name = typed(name);
        let character = MANIFEST.characters.iter().find(|it| typed(it.name) == name);
        let is_named = |it: &&Meaning| typed(it.name) == name || it.roles().into_iter().any(|role| typed(role) == name);
        character
            .and_then(|it| self.by_spelling(&it.glyph.to_string()))
            .or_else(|| self.meanings.iter().filter(is_named).min_by_key(|it| it.category == Category::System))
    }

    /// The record that a request for help names, in any of the ways above.
    pub fn find(&self, topic: &str) -> Option<&'static Meaning> {
        let stand_in = || topic.parse().ok().and_then(|it| self.by_alias(it).or_else(|| self.by_lookalike(it)));
        self.by_spelling(topic).or_else(|| self.by_name(topic)).or_else(stand_in)
    }
}
