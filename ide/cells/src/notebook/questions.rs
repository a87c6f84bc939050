//! Asking the engine about displayed values. Each method gives nothing until the answer has come, so call it in every
//! frame. The engine answers between cells.

use super::Notebook;
use crate::protocol::{Answer, Output, Question, Request};
use crate::view::{Page, ValueId, View};

/// How many answers are remembered. Scrolling makes new questions without end.
const MAX_ANSWERS: usize = 512;

pub type Answers = rustc_hash::FxHashMap<Question, Option<Result<Answer, String>>>;

impl Notebook {
    /// The page that holds a row and a column. It starts at the multiples of [`Page::ROWS`] and [`Page::COLUMNS`]
    /// below.
    pub fn page(&mut self, view: &View, row: usize, column: usize) -> Option<Result<&Page, &str>> {
        let question = Question::Page(view.clone(), row - row % Page::ROWS, column - column % Page::COLUMNS);
        if question == Question::Page(view.value.into(), 0, 0) && !self.answers.contains_key(&question) {
            let outputs = self.active.iter().map(|it| &it.outputs).chain(self.records.values().map(|it| &it.outputs));
            let first = outputs.flatten().find_map(|output| match output {
                Output::Value(shown) => shown.grid.as_ref().filter(|(id, _)| *id == view.value),
                _ => None,
            });
            self.answers.extend(first.map(|(_, page)| (question.clone(), Some(Ok(Answer::Page(page.clone()))))));
        }
        match self.ask(question)? {
            Ok(Answer::Page(page)) => Some(Ok(page)),
            Ok(_) => None,
            Err(why) => Some(Err(why)),
        }
    }

    /// A plot or a heat map of a view's plane, in SVG.
    pub fn chart(&mut self, view: &View) -> Option<Result<&str, &str>> {
        self.text(Question::Chart(view.clone()))
    }

    /// A view's plane as CSV, with no cell that a spreadsheet would run. The answer is given once.
    pub fn csv(&mut self, view: &View) -> Option<Result<String, String>> {
        let question = Question::Csv(view.clone());
        let answer = self.text(question.clone())?.map(Into::into).map_err(Into::into);
        self.answers.remove(&question);
        Some(answer)
    }

    /// A value as HTML tables.
    pub(crate) fn html(&mut self, value: ValueId) -> Option<Result<&str, &str>> {
        self.text(Question::Html(value))
    }

    pub(super) fn learn(&mut self, question: Question, answer: Result<Answer, String>) {
        if self.answers.len() > MAX_ANSWERS {
            self.answers.retain(|_, answer| answer.is_none());
        }
        self.answers.insert(question, Some(answer));
    }

    fn text(&mut self, question: Question) -> Option<Result<&str, &str>> {
        match self.ask(question)? {
            Ok(Answer::Text(text)) => Some(Ok(text)),
            Ok(_) => None,
            Err(why) => Some(Err(why)),
        }
    }

    fn ask(&mut self, question: Question) -> Option<&Result<Answer, String>> {
        let answer = self.answers.entry(question).or_insert_with_key(|question| {
            self.requests.push(Request::Ask(question.clone()));
            None
        });
        answer.as_ref()
    }
}
