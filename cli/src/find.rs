//! `burin find`: the functions that fit an example, or that some words describe.

use std::process::ExitCode;

use burin_eval_core::Result;
use burin_languages::{Hosted, Match};
use unicode_width::UnicodeWidthStr;

use crate::console;

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
#[command(override_usage = "burin find ARG [ARG] RESULT\n       burin find --words WORDS")]
pub struct Arguments {
    /// One or two arguments and then the result, each as code: '4 4 9 4 2' '4 9 2'
    #[arg(value_name = "ARG", num_args = 2..=3, action = clap::ArgAction::Set, allow_hyphen_values = true)]
    example: Vec<String>,
    /// Search the glyphs, the system functions and the idioms for these words
    #[arg(long, num_args = 1..)]
    words: Vec<String>,
}

pub fn main(lang: Option<&str>, Arguments { example, words }: &Arguments) -> ExitCode {
    let language = crate::language(lang, None);
    let (listing, advice) = match example.split_last() {
        Some((result, arguments)) => (by_example(language, arguments, result), "Try a smaller step, or --words."),
        None => (Ok(by_words(language, &words.join(" "))), "Try other words, or an example."),
    };
    match listing {
        Ok(listing) if listing.is_empty() => Ok(console::fail(&format!("Nothing was found. {advice}"))),
        listing => listing.and_then(|listing| console::write(&listing, "\n")).map(|()| ExitCode::SUCCESS),
    }
    .unwrap_or_else(|error| console::end(&error))
}

fn by_example(language: &Hosted, arguments: &[String], result: &str) -> Result<String> {
    let found = language.find(&Vec::from_iter(arguments.iter().map(String::as_str)), result)?;
    let functions = found.iter().map(|it| it.function.width()).max().unwrap_or(0);
    let words = found.iter().map(|it| it.words.width()).max().unwrap_or(0);
    let lines = found.iter().map(|it| format!("{:functions$}  {:words$}  {}", it.function, it.words, it.call));
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

fn by_words(language: &Hosted, words: &str) -> String {
    let entry = |Match { code, title, about, example, .. }: Match| {
        let example: String = example.lines().map(|line| format!("\n    {line}")).collect();
        format!("{code}  {title}\n    {}{example}", about.replace('`', ""))
    };
    language.search(words).into_iter().map(entry).collect::<Vec<_>>().join("\n\n")
}
