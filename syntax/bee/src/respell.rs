//! Turns ASCII spellings into glyphs, or back. Names, text and comments stay as they are.

use burin_syntax_core::TextRange;

use crate::SyntaxKind::*;
use crate::ast;
use crate::format::{Changes, sound};
use crate::literal::{self, Exponent};
use crate::{Mistake, SyntaxNode, SyntaxToken};

const TYPES: [[&str; 2]; 2] = [["Λ", "Longitude"], ["Φ", "Latitude"]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    Glyphs,
    Ascii,
}

/// The changes may leave spare spaces, for the formatter to take out.
pub fn respell(text: &str, spelling: Spelling) -> Result<Changes, Mistake> {
    let mut changes = Vec::new();
    for token in sound(text)?.syntax().descendants_with_tokens().filter_map(|it| it.into_token()) {
        if token.kind() == Superscript && spelling == Spelling::Ascii {
            lower(&token, &mut changes);
        } else if let Some(wanted) = wanted(&token, spelling).filter(|it| *it != token.text()) {
            changes.push((token.text_range(), format!(" {wanted} ")));
        }
    }
    changes.sort_by_key(|it| (it.0.start(), it.0.end()));
    Ok(changes)
}

fn wanted(token: &SyntaxToken, spelling: Spelling) -> Option<&'static str> {
    let parent = token.parent()?.kind();
    let spellings = match token.kind() {
        // A field may have such a name too.
        Name if matches!(parent, Path | NameRef) && !is_label(token) => {
            TYPES.iter().find(|it| it.contains(&token.text()))?
        }
        // These are operators only here: `*rest`, `a[*]`, `let xs << 1` and `alias a = b` keep their form.
        Times | ShiftLeft | ShiftRight if parent != Binary => &token.kind().spellings()[1..],
        Equal if parent != Chain => &token.kind().spellings()[..1],
        kind => kind.spellings(),
    };
    spellings.get(usize::from(spelling == Spelling::Ascii)).or(spellings.first()).copied()
}

/// Whether a name is a record's key or a word of a module's path.
fn is_label(name: &SyntaxToken) -> bool {
    let is_key = |node: SyntaxNode| node.prev_sibling().is_none() && node.parent().is_some_and(|it| it.kind() == Entry);
    name.parent().is_some_and(is_key) || name.parent_ancestors().nth(1).is_some_and(|it| it.kind() == Use)
}

/// `x²` becomes `x ^ 2`, in parentheses where that would bind less tightly than the superscript did.
fn lower(superscript: &SyntaxToken, changes: &mut Changes) -> Option<()> {
    let exponent = match literal::superscript(superscript.text())? {
        Exponent::Number(number) => number.to_string(),
        Exponent::Variable(name) => name,
    };
    let power = superscript.parent()?;
    let (parent, is_first) = (power.parent()?, power.prev_sibling().is_none());
    let is_tighter = match ast::AstNode::cast(parent) {
        Some(ast::Expr::Binary(it)) => is_first && matches!(ast::sign(&it), Caret | Radical),
        Some(ast::Expr::Prefix(_) | ast::Expr::Power(_) | ast::Expr::Member(_) | ast::Expr::Move(_)) => true,
        Some(ast::Expr::Call(_) | ast::Expr::Index(_) | ast::Expr::Slice(_)) => is_first,
        _ => false,
    };
    changes.extend(is_tighter.then(|| (TextRange::empty(power.text_range().start()), "(".into())));
    changes.push((superscript.text_range(), format!(" ^ {exponent}{}", if is_tighter { ")" } else { " " })));
    Some(())
}
