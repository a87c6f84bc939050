//! Help pages: the heading that a record's facts give, and the examples in its text.

use std::fmt;

use crate::{Category, Character, MANIFEST, Meaning, Rank};

impl Meaning {
    /// The whole help page, in Markdown.
    pub fn page(&self) -> String {
        let spellings: Vec<_> = self.spellings().collect();
        format!("# `{}` {}\n\n{}\n\n{}\n", spellings.join(" "), self.title(), self.facts(), self.help)
    }

    /// What it does, as a heading: `Indices / Index of`.
    pub fn title(&self) -> String {
        self.roles().into_iter().map(capitalised).collect::<Vec<_>>().join(" / ")
    }

    /// The first paragraph of its help.
    pub fn summary(&self) -> &'static str {
        self.help.split("\n\n").next().unwrap_or_default()
    }

    /// The text of each `bpl` block on its page, or that of whichever language it belongs to. Each is the transcript of
    /// a fresh session: input is indented by six spaces, and output isn't.
    pub fn examples(&self) -> impl Iterator<Item = &'static str> + use<> {
        let blocks = self.help.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        blocks.filter(|(tag, _)| MANIFEST.languages.iter().any(|it| it.name == *tag)).map(|(_, text)| text)
    }

    fn facts(&self) -> String {
        let mut facts = vec![match self.category {
            Category::System => "System function".into(),
            category => capitalised(category.name()),
        }];
        if let Some(character) = self.glyph().and_then(|glyph| MANIFEST.character(glyph)) {
            facts.push(format!("Name: {}", character.name));
            facts.extend(character.shortcut().map(|shortcut| format!("Keys: {shortcut}")));
        }
        for (label, valence) in [("Monadic rank", self.monad), ("Dyadic ranks", self.dyad)] {
            if let Some(valence) = valence.filter(|_| self.category == Category::Function) {
                let ranks: Vec<_> = valence.ranks.iter().map(Rank::to_string).collect();
                facts.push(format!(
                    "{label}: {}{}",
                    ranks.join(" "),
                    if valence.pervasive { ", pervasive" } else { "" }
                ));
            }
        }
        facts.extend(self.identity.map(|identity| format!("Identity: `{identity}`")));
        if !self.aliases.is_empty() {
            facts.push(format!("Hanzi: {}", String::from_iter(self.aliases)));
        }
        facts.join(" · ")
    }
}

impl Character {
    /// Its keys as people read them: `Alt+o 8`.
    pub fn shortcut(&self) -> Option<String> {
        let keys: Vec<_> = self.keys.chars().map(String::from).collect();
        (!keys.is_empty()).then(|| format!("Alt+{}", keys.join(" ")))
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(rank) => rank.fmt(formatter),
            Self::Infinite => "∞".fmt(formatter),
        }
    }
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars().map(|letter| if letter == '-' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
