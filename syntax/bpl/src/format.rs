//! The formatter. It rewrites the white space between tokens, and nothing else.
//!
//! A space or a line break carries meaning, so code never gains or loses one: only their number changes. The result
//! is parsed again, and is refused unless its structure is the original's.

use burin_syntax_core::{Fault, SyntaxError, TextRange, TextSize};
use rowan::WalkEvent;
use unicode_width::UnicodeWidthStr;

use crate::SyntaxKind::{self, Comment, LeftBracket, LeftParen, Newline, Root, Whitespace};
use crate::{Options, Parse, SyntaxElement, parse, tokens};

const INDENT: usize = 2;

/// Rows line up under a first row that shares its bracket's line, unless that would push them beyond this column.
const FURTHEST_ROW: usize = 60;

/// The stretches of white space that need to change, in order, each with its replacement.
pub fn format(text: &str, options: Options) -> Result<Vec<(TextRange, String)>, SyntaxError> {
    let original = parse(text, options);
    if let Some(error) = original.errors.first() {
        return Err(error.clone());
    }
    let mut pieces = pieces(text, options);
    let comments = lay_out(text, &mut pieces);
    align(&comments, &mut pieces);
    let formatted: String = pieces.iter().flat_map(|it| [&it.spacing, &text[it.range]]).collect();
    let mark = &text[..pieces[0].gap.start().into()];
    confirm(&original, &parse(&(mark.to_owned() + &formatted), options))?;
    Ok(pieces.into_iter().filter(|it| it.spacing != text[it.gap]).map(|it| (it.gap, it.spacing)).collect())
}

/// A token that isn't white space, or the end of the text.
struct Piece {
    /// The white space before it, and what that becomes.
    gap: TextRange,
    spacing: String,
    /// [`Root`] for the end of the text.
    kind: SyntaxKind,
    range: TextRange,
}

fn pieces(text: &str, options: Options) -> Vec<Piece> {
    let solid = tokens(text, options).into_iter().filter_map(|token| match token.kind {
        Whitespace | Newline => None,
        Comment => Some((Comment, TextRange::at(token.range.start(), TextSize::of(text[token.range].trim_end())))),
        kind => Some((kind, token.range)),
    });
    let mut done = TextSize::of(text) - TextSize::of(text.strip_prefix('\u{feff}').unwrap_or(text));
    let piece = |(kind, range): (SyntaxKind, TextRange)| {
        let gap = TextRange::new(std::mem::replace(&mut done, range.end()), range.start());
        Piece { gap, spacing: Default::default(), kind, range }
    };
    solid.chain([(Root, TextRange::empty(TextSize::of(text)))]).map(piece).collect()
}

/// A bracket that is open.
struct Open {
    /// The indentation of its line, which its partner gets on a line of its own.
    outer: usize,
    inner: usize,
}

/// A comment after code.
struct Trailing {
    piece: usize,
    line: usize,
    column: usize,
    original_column: usize,
}

/// Chooses the spacing of each piece.
fn lay_out(text: &str, pieces: &mut [Piece]) -> Vec<Trailing> {
    let usual_ending = line_endings(text).next().unwrap_or("\n");
    let (mut open, mut comments) = (Vec::<Open>::new(), Vec::new());
    let (mut line, mut column, mut indent) = (0, 0, 0);
    let mut previous: Option<SyntaxKind> = None;
    for (index, piece) in pieces.iter_mut().enumerate() {
        let mut endings = line_endings(&text[piece.gap]).peekable();
        let Some(previous) = previous.replace(piece.kind) else {
            column = advance(0, &text[piece.range]);
            open.extend(piece.kind.is_opener().then_some(Open { outer: 0, inner: INDENT }));
            continue;
        };
        if piece.kind == Root {
            piece.spacing = endings.next().unwrap_or(usual_ending).into();
        } else if endings.peek().is_some() {
            let keeps_blank = !previous.is_opener() && !piece.kind.is_closer();
            let endings: Vec<_> = endings.take(1 + usize::from(keeps_blank)).collect();
            indent = open.last().map_or(0, |it| if piece.kind.is_closer() { it.outer } else { it.inner });
            piece.spacing = endings.concat() + &" ".repeat(indent);
            (line, column) = (line + endings.len(), indent);
        } else {
            if !piece.gap.is_empty() || piece.kind == Comment {
                piece.spacing.push(' ');
                column += 1;
            }
            if piece.kind == Comment {
                let original_column = advance(0, &text[..piece.range.start().into()]);
                comments.push(Trailing { piece: index, line, column, original_column });
            } else if let (LeftBracket | LeftParen, Some(rows), ..=FURTHEST_ROW) = (previous, open.last_mut(), column) {
                rows.inner = column;
            }
        }
        column = advance(column, &text[piece.range]);
        if piece.kind.is_opener() {
            open.push(Open { outer: indent, inner: indent + INDENT });
        } else if let Some(closed) = open.pop_if(|_| piece.kind.is_closer()) {
            indent = closed.outer;
        }
    }
    comments
}

/// Comments that their author lined up on successive lines stay lined up, as near to the code as they can be.
fn align(comments: &[Trailing], pieces: &mut [Piece]) {
    for block in comments.chunk_by(|a, b| a.line + 1 == b.line && a.original_column == b.original_column) {
        let column = block.iter().map(|it| it.column).max().unwrap_or_default();
        for comment in block {
            pieces[comment.piece].spacing = " ".repeat(1 + column - comment.column);
        }
    }
}

fn line_endings(text: &str) -> impl Iterator<Item = &'static str> {
    text.match_indices(['\n', '\r']).filter_map(|(at, ending)| match ending {
        "\r" => Some(if text[at..].starts_with("\r\n") { "\r\n" } else { "\r" }),
        _ => (!text[..at].ends_with('\r')).then_some("\n"),
    })
}

/// The column after some text.
fn advance(column: usize, text: &str) -> usize {
    text.rfind(['\n', '\r']).map_or_else(|| column + text.width(), |end| text[end + 1..].width())
}

fn confirm(original: &Parse, formatted: &Parse) -> Result<(), SyntaxError> {
    let mut after = structure(formatted);
    match structure(original).find(|(part, _)| after.next().is_none_or(|(other, _)| other != *part)) {
        None => Ok(()),
        Some((_, range)) => {
            let message = "formatting would change how this is read".into();
            Err(SyntaxError { fault: Fault::Syntax, message, range })
        }
    }
}

#[derive(PartialEq)]
enum Part {
    Start(SyntaxKind),
    End,
    Token { kind: SyntaxKind, text: String, touches_code: bool },
}

/// Everything about a tree but the amount of its white space.
fn structure(parse: &Parse) -> impl Iterator<Item = (Part, TextRange)> + use<> {
    let mut code_end = None;
    parse.syntax().preorder_with_tokens().filter_map(move |event| match event {
        WalkEvent::Enter(SyntaxElement::Node(node)) => Some((Part::Start(node.kind()), node.text_range())),
        WalkEvent::Leave(SyntaxElement::Node(node)) => Some((Part::End, node.text_range())),
        WalkEvent::Enter(SyntaxElement::Token(token)) if !matches!(token.kind(), Whitespace | Newline) => {
            let (kind, range) = (token.kind(), token.text_range());
            let touches_code = kind != Comment && code_end.replace(range.end()) == Some(range.start());
            Some((Part::Token { kind, text: token.text().trim_end().into(), touches_code }, range))
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: Options = Options { hanzi: false, file: true };

    fn formatted(text: &str) -> String {
        let mut result = text.to_owned();
        for (range, spacing) in format(text, FILE).unwrap().into_iter().rev() {
            result.replace_range(std::ops::Range::<usize>::from(range), &spacing);
        }
        result
    }

    #[track_caller]
    fn check(text: &str, expected: &str) {
        assert_eq!(formatted(text), expected);
        assert_eq!(format(expected, FILE), Ok(vec![]), "formatting again changes it");
    }

    #[test]
    fn spaces_shrink_but_never_come_or_go() {
        check("  a←1+2   ×\t3\u{a0}+4  ", "a←1+2 × 3 +4\n");
        check("n   ←( 1  2 )⋄{⍵}  n\n", "n ←( 1 2 )⋄{⍵} n\n");
    }

    #[test]
    fn brackets_indent_their_lines() {
        check("f←{\n⍵?{\n      ⍝ why\n1\n   }¨⍵;\n0\n }\n", "f←{\n  ⍵?{\n    ⍝ why\n    1\n  }¨⍵;\n  0\n}\n");
        check("f←({\n⍵\n})\n", "f←({\n  ⍵\n})\n");
        check("f←{a←⍵\na}\n", "f←{a←⍵\n  a}\n");
    }

    #[test]
    fn rows_line_up_under_the_first() {
        check("矩阵←[1 2\n3 4]+{\n⍵\n}1\n", "矩阵←[1 2\n      3 4]+{\n  ⍵\n}1\n");
        check("[1 2\n3 4]\n", "[1 2\n 3 4]\n");
        check("m←[ ⍝ rows\n1 2\n3 4\n]\n", "m←[ ⍝ rows\n  1 2\n  3 4\n]\n");
    }

    #[test]
    fn blank_lines_come_singly_and_only_between_things() {
        check("\n\na←1\n \n\n\nf←{\n\n1\n\n\n2\n\n}\n\n\n", "a←1\n\nf←{\n  1\n\n  2\n}\n");
        check(" \n\n", "");
    }

    #[test]
    fn strings_comments_and_line_endings_are_kept() {
        check("s←\"a  \n   b\"  ' '   ⍝ two  spaces  \n", "s←\"a  \n   b\" ' ' ⍝ two  spaces\n");
        check(
            "\u{feff}#!/bin/burin \r\nf←{\r\n1 \r\n\r\n\r\n2\n}",
            "\u{feff}#!/bin/burin\r\nf←{\r\n  1\r\n\r\n  2\n}\r\n",
        );
        check("c←'\n'  \n", "c←'\n'\n");
    }

    #[test]
    fn comments_that_were_lined_up_stay_so() {
        check("a←1      ⍝ x\nbb←1  2  ⍝ y\nc←3⍝ z\n", "a←1    ⍝ x\nbb←1 2 ⍝ y\nc←3 ⍝ z\n");
    }

    #[test]
    fn text_that_does_not_parse_is_refused() {
        assert_eq!(format("f←{  ⍵", FILE).unwrap_err().message, "this `{` is never closed");
    }

    #[test]
    fn a_change_of_structure_is_refused() {
        // Without its indentation, this call of `#` would be a line for the shell.
        assert_eq!(format("  #!3 3", FILE).unwrap_err().message, "formatting would change how this is read");
        for (before, after) in [("a b←1", "a b ←1"), ("1 +2", "1+2"), ("(1\n2)", "(1 2)"), ("1", "1 ⍝")] {
            assert!(confirm(&parse(before, FILE), &parse(after, FILE)).is_err(), "{before}");
        }
    }
}
