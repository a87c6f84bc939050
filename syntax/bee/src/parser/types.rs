//! Types, as they are written.

use super::Parser;
use crate::SyntaxKind::{self, *};
use crate::{Code, Mistake};

/// The most bits that a fixed-point container has, besides its sign.
const MOST_BITS: u64 = 63;

impl Parser<'_> {
    pub(super) fn type_(&mut self) {
        self.nested(|p| {
            if !matches!(p.peek(), Name | LeftBracket | LeftParen | LeftBrace | LambdaSign) {
                p.expected("a type");
                return p.missing();
            }
            let mark = p.mark();
            let kind = p.type_contents();
            p.wrap(mark, kind)
        });
    }

    fn type_contents(&mut self) -> SyntaxKind {
        match self.peek() {
            Name if self.word() == "Q" && self.nth(1) == LeftParen => self.container(),
            Name if self.is_dotted_container() => self.dotted_container(),
            Name => {
                self.path();
                NamedType
            }
            LeftBracket => {
                self.bracketed(RightBracket, Self::type_);
                if self.is(LeftParen) {
                    // Each size is another array around the item.
                    let depth = self.depth;
                    self.node(Values, |p| p.bracketed(RightParen, |p| p.commas(Self::size)));
                    self.depth = depth;
                }
                ArrayType
            }
            LeftParen => {
                self.bracketed(RightParen, Self::type_);
                ListType
            }
            LeftBrace => self.bracketed(RightBrace, Self::braced_type),
            _ => {
                self.bump();
                self.params(Params);
                self.expect(FatArrow);
                self.type_();
                LambdaType
            }
        }
    }

    fn size(&mut self) {
        self.depth += 1;
        self.expression();
    }

    fn braced_type(&mut self) -> SyntaxKind {
        if matches!(self.nth(1), In | Comma) {
            self.commas(|p| {
                p.node(FieldType, |p| {
                    if p.name() && p.expect(In) {
                        p.type_();
                    }
                });
            });
            return RecordType;
        }
        self.type_();
        if self.eat(Colon) {
            self.type_();
        }
        SetType
    }

    fn container(&mut self) -> SyntaxKind {
        let (start, mut bits) = (self.range(), Vec::new());
        self.bump();
        self.bracketed(RightParen, |p| {
            p.commas(|p| {
                let word = p.word();
                bits.push(word.parse::<u8>().ok().filter(|_| p.is(Integer) && matches!(p.nth(1), Comma | RightParen)));
                p.expression();
            });
        });
        if matches!(bits[..], [Some(whole), Some(fraction)] if u64::from(whole) + u64::from(fraction) <= MOST_BITS) {
            return FixedType;
        }
        let message = format!("a container is `Q(m,n)`, with two integers that add up to at most {MOST_BITS}");
        self.report(Mistake::new(Code::BadContainer, start.cover(self.last), message));
        Error
    }

    pub(super) fn is_dotted_container(&self) -> bool {
        let is_number = |digits: &str| !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_digit());
        self.word().strip_prefix('Q').is_some_and(is_number) && self.nth(1) == Dot && self.nth(2) == Integer
    }

    pub(super) fn dotted_container(&mut self) -> SyntaxKind {
        let (start, whole) = (self.range(), &self.word()[1..]);
        self.bump();
        self.bump();
        let meant = format!("Q({whole},{})", self.word());
        self.bump();
        let (range, message) = (start.cover(self.last), format!("this container is written `{meant}`"));
        self.report(Mistake::new(Code::BadContainer, range, message).replace(range, meant));
        Error
    }
}
