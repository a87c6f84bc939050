//! Glyphs on a system whose layouts have dead keys. AltGr or Option stands for Alt in each glyph's key sequence.

use std::collections::BTreeMap;

use burin_glyphs::{File, Manifest};

use super::national::ACCENTS;
use super::{ALT_GR, Chord, Country, Layout, Output, SHIFT, chart, glyphs, share_out, turns};

/// A national layout with the glyphs added.
pub struct Keymap {
    pub layout: Layout,
    /// For each dead key, what each following character makes of it. A space is always among them.
    pub dead_keys: BTreeMap<char, BTreeMap<char, char>>,
    /// Where the first key of each sequence went.
    starts: BTreeMap<char, Chord>,
}

impl Keymap {
    /// The layout's own characters keep their places, and a glyph that wanted one of those goes elsewhere.
    pub fn new(manifest: &Manifest, rows: [&str; 4]) -> Result<Self, String> {
        let mut layout = Layout::parse(rows);
        let mut dead_keys = accents(&layout);
        let families = families(manifest);
        let turns = turns(manifest);
        let wishes = families.iter().map(|(&first, endings)| {
            let turn = endings.values().map(|glyph| turns[glyph]).min().unwrap_or(0);
            let Chord { key, level } = layout.find(first);
            (turn, [level | ALT_GR, (level | ALT_GR) ^ SHIFT].map(|level| Chord { key, level }).into())
        });
        let mut free = layout.chords(&[ALT_GR | SHIFT, ALT_GR]);
        free.retain(|&chord| layout.output(chord).is_none());
        let chords = share_out(&wishes.collect::<Vec<_>>(), free)?;
        let starts = families.keys().copied().zip(chords.iter().copied()).collect();
        for ((first, mut endings), chord) in families.into_iter().zip(chords) {
            let own = *endings.entry(' ').or_insert(first);
            layout.0[chord.key].0[chord.level] = Some(if endings.len() == 1 {
                Output::Text(own)
            } else {
                // Windows knows a dead key only by its character, and `¨` may be an accent already.
                let sign = if dead_keys.contains_key(&own) { first } else { own };
                dead_keys.insert(sign, endings);
                Output::Dead(sign)
            });
        }
        Ok(Self { layout, dead_keys, starts })
    }

    pub fn chart(&self, manifest: &Manifest, country: &Country, alt_gr: &str) -> File {
        let rows = glyphs(manifest).map(|character| {
            let (first, second) = split(character.keys);
            let chord = self.starts[&first];
            let rest = match (self.layout.output(chord), second) {
                (Some(Output::Dead(_)), ' ') => ", then Space".into(),
                (Some(Output::Dead(_)), _) => format!(", then {second}"),
                _ => String::new(),
            };
            (character, self.layout.describe(chord, alt_gr) + &rest)
        });
        chart(country, rows)
    }
}

fn accents(layout: &Layout) -> BTreeMap<char, BTreeMap<char, char>> {
    let used =
        ACCENTS.iter().filter(|(accent, ..)| layout.0.iter().any(|it| it.0.contains(&Some(Output::Dead(*accent)))));
    used.map(|&(accent, plain, marked)| (accent, plain.chars().zip(marked.chars()).chain([(' ', accent)]).collect()))
        .collect()
}

/// The glyphs by the first key of their sequence, and then by the second.
fn families(manifest: &Manifest) -> BTreeMap<char, BTreeMap<char, char>> {
    let mut families = BTreeMap::<_, BTreeMap<_, _>>::new();
    for character in glyphs(manifest) {
        let (first, second) = split(character.keys);
        families.entry(first).or_default().insert(second, character.glyph);
    }
    families
}

/// A space stands for the second key of a sequence that has only one.
fn split(keys: &str) -> (char, char) {
    let mut keys = keys.chars();
    (keys.next().unwrap_or(' '), keys.next().unwrap_or(' '))
}
