//! Help pages: the heading that a record's facts give, and the examples in its text.

use std::fmt;

use crate::{Category, Character, Language, MANIFEST, Meaning, Rank};

/// The longest line in a list of topics.
const WIDTH: usize = 76;

impl Language {
    /// Every record's spelling, by category, in Markdown.
    pub fn topics(&self) -> String {
        use Category::*;
        let has_system_functions = self.meanings.iter().any(|it| it.category == System && it.monad.is_some());
        let sections: [(_, &[_]); 7] = [
            ("Keywords", &[Keyword]),
            ("Functions", &[Function]),
            ("Operators", &[Operator, MonadicOperator, DyadicOperator]),
            ("Syntax", &[Syntax, Bracket, Argument, Literal, Mark, Comment]),
            ("Types", &[Type]),
            ("Library", &[Library]),
            (if has_system_functions { "System functions" } else { "System names" }, &[System]),
        ];
        let section = |(title, categories): (&str, &[Category])| {
            let meanings = categories.iter().flat_map(|&it| self.meanings.iter().filter(move |of| of.category == it));
            let mut lines = Vec::<String>::new();
            for Meaning { spelling, .. } in meanings {
                match lines.last_mut().filter(|line| line.chars().chain(spelling.chars()).count() < WIDTH) {
                    Some(line) => line.extend([" ", spelling]),
                    None => lines.push(format!(" {spelling}")),
                }
            }
            (!lines.is_empty()).then(|| format!("\n{title}:\n\n   {}\n", lines.join("\n   ")))
        };
        sections.into_iter().filter_map(section).collect()
    }

    /// The page for a topic, or else a list of the records that it finds as a word.
    pub fn help(&self, topic: &str) -> Option<String> {
        let word = topic.to_lowercase();
        let mentions = |it: &&Meaning| it.search.iter().chain(&it.roles()).any(|text| text.contains(&word));
        match (self.find(topic), &self.meanings.iter().filter(mentions).collect::<Vec<_>>()[..]) {
            (Some(meaning), _) | (None, &[meaning]) => Some(meaning.page()),
            (None, []) => None,
            (None, several) => Some(several.iter().map(|it| format!("- `{}` {}\n", it.spelling, it.title())).collect()),
        }
    }
}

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
            Category::System if self.monad.or(self.dyad).is_some() => "System function".into(),
            Category::System => "System name".into(),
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
