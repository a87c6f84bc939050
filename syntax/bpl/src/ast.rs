//! Typed views of the tree. An accessor gives an `Option` wherever unfinished code can lack the part.
//!
//! ```text
//! Root       = Expression, separated by ⋄ and line breaks
//! Expression = Run* Assignment?                 Assignment = ← Expression?
//! Run        = (Term | ⁝)+                      Term       = primary? postfix*
//! primary    = token | Strand | Group | List | Cells | Rows | Dfn | Error
//! postfix    = mark token | Subscripts | Field | Index | Scope | Join | Error
//! Group      = ( Expression )                   List       = [ Item* ]
//! Cells      = [ Row* ]                         Rows       = ( Row* )
//! Row        = Item+                            Item       = Key? Expression?
//! Key        = Term :                           Dfn        = { Body, separated by ; }
//! Body       = (Expression | Predicate | Guard)*
//! Predicate  = Expression ?                     Guard      = Expression :: Expression?
//! Field      = . name                           Index      = . (List | Cells)
//! Scope      = . (Group | Rows)                 Join       = joiner Term
//! ```
//!
//! No node but the root starts or ends with trivia. A term with no primary applies its postfix forms to the previous
//! run.

use burin_syntax_core::{TextRange, children, nodes};
pub use rowan::ast::AstNode;
use rowan::ast::support;

use crate::{Bpl, SyntaxElement, SyntaxKind, SyntaxNode, SyntaxToken};

nodes!(for Bpl; Root Expression Assignment Run Term Strand Group List Cells Rows Row Item Key);
nodes!(for Bpl; Dfn Body Predicate Guard);

children! {
    Root.statements -> [Expression];
    Expression.runs -> [Run];
    Expression.assignment -> Assignment;
    Assignment.value -> Expression;
    Run.terms -> [Term];
    Group.expression -> Expression;
    List.items -> [Item];
    Cells.rows -> [Row];
    Rows.rows -> [Row];
    Row.items -> [Item];
    Item.key -> Key;
    Item.value -> Expression;
    Key.term -> Term;
    Dfn.bodies -> [Body];
    Predicate.condition -> Expression;
    Guard.kinds -> Expression;
}

#[derive(Clone, Debug)]
pub enum Primary {
    Token(SyntaxToken),
    Strand(Strand),
    Group(Group),
    List(List),
    Cells(Cells),
    Rows(Rows),
    Dfn(Dfn),
    Error,
}

#[derive(Clone, Debug)]
pub enum Postfix {
    /// A superscript, `ᵀ`, `ᵘ` or a conversion.
    Mark(SyntaxToken),
    Subscripts(Vec<SyntaxToken>),
    Field(SyntaxToken),
    /// `.[…]` or `.(…)`, with the range of the brackets.
    Bracketed(Primary, TextRange),
    Join(SyntaxToken, Term),
    Error,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Plain(Expression),
    Predicate(Predicate),
    Guard(Guard),
}

impl Assignment {
    pub fn arrow(&self) -> SyntaxToken {
        self.0.first_token().expect("an assignment starts with its arrow")
    }
}

impl Term {
    /// The token or group that the term starts with, and its range.
    pub fn primary(&self) -> Option<(Primary, TextRange)> {
        let first = self.0.first_child_or_token().filter(|first| !is_postfix(first))?;
        let range = first.text_range();
        Some((Primary::new(first), range))
    }

    pub fn postfixes(&self) -> impl Iterator<Item = (Postfix, TextRange)> + use<> {
        let children = self.0.children_with_tokens().enumerate();
        let postfixes = children.filter(|(at, it)| is_postfix(it) || *at > 0 && it.kind() == SyntaxKind::Error);
        postfixes.map(|(_, it)| (Postfix::new(&it).unwrap_or(Postfix::Error), it.text_range()))
    }
}

fn is_postfix(element: &SyntaxElement) -> bool {
    element.kind().is_postfix() || (SyntaxKind::Subscripts..=SyntaxKind::Join).contains(&element.kind())
}

fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    node.children_with_tokens().filter_map(SyntaxElement::into_token).filter(|token| !token.kind().is_trivia())
}

impl Primary {
    fn new(element: SyntaxElement) -> Self {
        match element {
            SyntaxElement::Token(token) => Self::Token(token),
            SyntaxElement::Node(node) => match node.kind() {
                SyntaxKind::Strand => Self::Strand(Strand(node)),
                SyntaxKind::Group => Self::Group(Group(node)),
                SyntaxKind::List => Self::List(List(node)),
                SyntaxKind::Cells => Self::Cells(Cells(node)),
                SyntaxKind::Rows => Self::Rows(Rows(node)),
                SyntaxKind::Dfn => Self::Dfn(Dfn(node)),
                _ => Self::Error,
            },
        }
    }
}

impl Postfix {
    fn new(element: &SyntaxElement) -> Option<Self> {
        let node = match element {
            SyntaxElement::Token(token) => return Some(Self::Mark(token.clone())),
            SyntaxElement::Node(node) => node,
        };
        match node.kind() {
            SyntaxKind::Subscripts => Some(Self::Subscripts(tokens(node).collect())),
            SyntaxKind::Field => node.last_token().map(Self::Field),
            SyntaxKind::Index | SyntaxKind::Scope => {
                node.first_child().map(|it| Self::Bracketed(Primary::new(it.clone().into()), it.text_range()))
            }
            SyntaxKind::Join => Some(Self::Join(node.first_token()?, support::child(node)?)),
            _ => None,
        }
    }
}

impl Strand {
    /// Its literals, each followed by any marks of its own.
    pub fn tokens(&self) -> impl Iterator<Item = SyntaxToken> + use<> {
        tokens(&self.0)
    }
}

impl Body {
    pub fn statements(&self) -> impl Iterator<Item = Statement> + use<> {
        self.0.children().map(|node| match node.kind() {
            SyntaxKind::Predicate => Statement::Predicate(Predicate(node)),
            SyntaxKind::Guard => Statement::Guard(Guard(node)),
            _ => Statement::Plain(Expression(node)),
        })
    }
}

impl Guard {
    pub fn handler(&self) -> Option<Expression> {
        support::children(&self.0).nth(1)
    }
}
