//! What the keyboard generators share: a national layout's keys, and a way to find each glyph a place among them.

mod national;
mod sequences;

use std::collections::{BTreeMap, BTreeSet};

use burin_glyphs::{Character, File, Language, Manifest};
pub use national::{COUNTRIES, Country, US};
pub use sequences::Keymap;

/// The number of keys in each row, from the digits down.
pub const ROWS: [usize; 4] = [13, 12, 12, 11];

/// What a key types alone, with Shift, with AltGr and with both.
#[derive(Debug, Clone, Copy)]
pub struct KeyCap(pub [Option<Output>; 4]);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Output {
    Text(char),
    /// A dead key, known by this character.
    Dead(char),
}

/// A key, and the modifiers held with it as a position in its `KeyCap`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Chord {
    pub key: usize,
    pub level: usize,
}

pub const SHIFT: usize = 1;
pub const ALT_GR: usize = 2;

/// Every key of the main block, row by row.
#[derive(Debug, Clone)]
pub struct Layout(pub Vec<KeyCap>);

impl Layout {
    pub fn parse(rows: [&str; 4]) -> Self {
        Self(rows.iter().flat_map(|row| row.split(' ')).map(KeyCap::parse).collect())
    }

    /// The simplest chord that types a key of a glyph's sequence.
    pub fn find(&self, character: char) -> Chord {
        let mut chords = (0..4).flat_map(|level| (0..self.0.len()).map(move |key| Chord { key, level }));
        let types_it = |chord: &Chord| self.output(*chord).is_some_and(|it| it.character() == character);
        chords.find(types_it).expect("sequences are ASCII, and every layout has all of that")
    }

    pub fn output(&self, chord: Chord) -> Option<Output> {
        self.0[chord.key].0[chord.level]
    }

    /// Every chord of these levels. Letters come first, since every keyboard has their keys.
    pub fn chords(&self, levels: &[usize]) -> Vec<Chord> {
        let chords = levels.iter().flat_map(|&level| (0..self.0.len()).map(move |key| Chord { key, level }));
        let mut chords: Vec<_> = chords.collect();
        chords.sort_by_key(|it| !self.0[it.key].label().is_ascii_alphabetic());
        chords
    }

    /// A chord as people read it, such as `Option+Shift+q`.
    pub fn describe(&self, chord: Chord, alt_gr: &str) -> String {
        let alt_gr = if chord.level & ALT_GR == 0 { String::new() } else { format!("{alt_gr}+") };
        let shift = if chord.level & SHIFT == 0 { "" } else { "Shift+" };
        format!("{alt_gr}{shift}{}", self.0[chord.key].label())
    }
}

impl KeyCap {
    fn parse(text: &str) -> Self {
        let mut characters = text.chars();
        Self(std::array::from_fn(|_| match characters.next()? {
            '∅' => None,
            '†' => characters.next().map(Output::Dead),
            character => Some(Output::Text(character)),
        }))
    }

    /// What it types alone.
    pub fn label(&self) -> char {
        self.0[0].map_or(' ', Output::character)
    }

    /// Whether Shift gives its capital, so that Caps Lock should too.
    pub fn is_letter(&self) -> bool {
        self.0[SHIFT].is_some_and(|shifted| self.label().to_uppercase().eq([shifted.character()]))
    }
}

impl Output {
    pub fn character(self) -> char {
        let (Self::Text(character) | Self::Dead(character)) = self;
        character
    }
}

/// The characters that need a place, because no keyboard has them.
pub fn glyphs(manifest: &Manifest) -> impl Iterator<Item = &'static Character> + use<> {
    manifest.characters.iter().filter(|it| !it.keys.is_empty())
}

/// For each character, when its language chooses its chords. Languages go in the order that their
/// characters are listed, so a new language moves no glyph that people have learnt.
pub fn turns(manifest: &Manifest) -> BTreeMap<char, usize> {
    let mut turns = BTreeMap::new();
    for (turn, character) in glyphs(manifest).enumerate() {
        let has = |language: &Language, it: &Character| language.by_spelling(&it.glyph.to_string()).is_some();
        if !turns.contains_key(&character.glyph) {
            let language = manifest.languages.iter().find(|it| has(it, character));
            let own =
                glyphs(manifest).filter(|it| *it == character || language.is_some_and(|language| has(language, it)));
            own.for_each(|it| _ = turns.entry(it.glyph).or_insert(turn));
        }
    }
    turns
}

/// Gives one free chord for each list of wishes, which comes with its turn. Within a turn, all first wishes are heard
/// before any second one, and a list with no wish left takes the first chord that nobody wanted.
pub fn share_out(wishes: &[(usize, Vec<Chord>)], mut free: Vec<Chord>) -> Result<Vec<Chord>, String> {
    let mut granted = vec![None; wishes.len()];
    let rounds = wishes.iter().map(|(_, wishes)| wishes.len()).max().unwrap_or(0);
    for turn in BTreeSet::from_iter(wishes.iter().map(|(turn, _)| *turn)) {
        for round in 0..=rounds {
            for (grant, (_, wishes)) in
                granted.iter_mut().zip(wishes).filter(|(grant, it)| grant.is_none() && it.0 == turn)
            {
                *grant = free
                    .iter()
                    .position(|it| round == rounds || Some(it) == wishes.get(round))
                    .map(|at| free.remove(at));
            }
        }
    }
    Option::from_iter(granted).ok_or_else(|| "the manifest has more glyphs than a keyboard has room for".into())
}

/// The list of how to type each glyph on one keyboard.
pub fn chart(country: &Country, rows: impl Iterator<Item = (&'static Character, String)>) -> File {
    let lines: String = rows.map(|(it, keys)| format!("{}  {:<24}{keys}\n", it.glyph, it.name)).collect();
    File::new(format!("keys-{}.txt", country.code), lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_national_layout_is_whole() {
        for rows in COUNTRIES.iter().flat_map(|it| [it.pc, it.mac]) {
            assert_eq!(rows.map(|row| row.split(' ').count()), ROWS);
            let layout = Layout::parse(rows);
            for character in '!'..='~' {
                assert_eq!(layout.output(layout.find(character)).map(Output::character), Some(character));
            }
        }
    }

    #[test]
    fn a_first_wish_beats_a_second_one_of_the_same_turn() {
        let [a, b, c] = [0, 1, 2].map(|key| Chord { key, level: 0 });
        assert_eq!(share_out(&[(0, vec![a]), (0, vec![a, b]), (0, vec![b])], vec![a, b, c]), Ok(vec![a, c, b]));
        assert_eq!(share_out(&[(0, vec![a]), (0, vec![a, b]), (1, vec![b])], vec![a, b, c]), Ok(vec![a, b, c]));
        assert!(share_out(&[(0, vec![a]), (0, vec![a])], vec![a]).is_err());
    }
}
