//! What the analysis found in one cell. It follows the user's edits until the next analysis replaces it.

use std::ops::Range;
use std::sync::Arc;

use burin_ide_core::{Role, Severity};

use super::analysis::CellEdits;
use super::buffer::{BRACKETS, Difference};

/// Facts about ranges of a text, in order.
pub type Spans<T> = Vec<(Range<usize>, T)>;

#[derive(Default)]
pub struct Marks {
    /// The text that the ranges are in.
    pub text: Arc<str>,
    /// Which of the notebook's texts was analysed.
    pub revision: u64,
    pub roles: Spans<Role>,
    pub shapes: Spans<String>,
    pub names: Spans<String>,
    pub problems: Spans<Problem>,
}

pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub hint: Option<String>,
    /// Each with its title.
    pub fixes: Vec<(String, CellEdits)>,
}

impl Marks {
    /// Moves the ranges to where they are in a later text.
    pub fn follow(&mut self, text: &Arc<str>) {
        if !Arc::ptr_eq(&self.text, text) {
            let difference = Difference::between(&self.text, text);
            follow(&mut self.roles, &difference);
            follow(&mut self.shapes, &difference);
            follow(&mut self.names, &difference);
            follow(&mut self.problems, &difference);
            self.text = text.clone();
        }
    }

    /// The token that holds a byte.
    pub fn token_at(&self, offset: usize) -> Option<&(Range<usize>, Role)> {
        self.roles.get(self.roles.partition_point(|it| it.0.end <= offset)).filter(|it| it.0.contains(&offset))
    }

    /// The bracket beside a position, and its partner.
    pub fn brackets_at(&self, offset: usize) -> Option<[usize; 2]> {
        let is_code = |at| !matches!(self.token_at(at), Some((_, Role::String | Role::Comment)));
        let byte = |at: usize| self.text.as_bytes().get(at).map(|&it| char::from(it));
        let partner = |at: usize| {
            let own = byte(at).filter(|_| is_code(at))?;
            let &(opener, closer) = BRACKETS.iter().find(|it| it.0 == own || it.1 == own)?;
            let mut depth = 0;
            let closes = |&it: &usize| {
                let found = byte(it).filter(|&found| (found == opener || found == closer) && is_code(it));
                depth += found.map_or(0, |found| if found == own { 1 } else { -1 });
                depth == 0
            };
            let other = if own == opener { (at..self.text.len()).find(closes) } else { (0..=at).rev().find(closes) };
            Some([at, other?])
        };
        offset.checked_sub(1).and_then(partner).or_else(|| partner(offset))
    }
}

/// A range that holds the whole change grows or shrinks with it, and any other that overlaps it is dropped.
fn follow<T>(spans: &mut Spans<T>, &Difference { start, old_end, new_end }: &Difference) {
    spans.retain_mut(|(range, _)| {
        if range.start >= old_end {
            *range = range.start - old_end + new_end..range.end - old_end + new_end;
        } else if range.end > start {
            if range.start > start || range.end < old_end {
                return false;
            }
            range.end = range.end - old_end + new_end;
            return range.start < range.end;
        }
        true
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bracket_in_a_string_has_no_partner() {
        let marks = Marks { text: "(a\")\"(b))".into(), roles: vec![(2..5, Role::String)], ..Marks::default() };
        assert_eq!([0, 4, 8, 9].map(|at| marks.brackets_at(at)), [Some([0, 8]), None, Some([7, 5]), Some([8, 0])]);
    }

    #[test]
    fn colours_follow_an_edit() {
        let roles = vec![(0..1, Role::Value), (2..5, Role::String), (6..7, Role::Number)];
        let mut marks = Marks { text: "a \"b\" 1".into(), roles, ..Marks::default() };
        marks.follow(&"a \"b⍳\" 1".into());
        assert_eq!(marks.roles, [(0..1, Role::Value), (2..8, Role::String), (9..10, Role::Number)]);
        marks.follow(&"a \"b1".into());
        assert_eq!(marks.roles, [(0..1, Role::Value), (4..5, Role::Number)]);
    }
}
