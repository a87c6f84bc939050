//! Encodes highlights as semantic tokens. Only standard types are used, so that every theme has a colour for each.

use burin_ide_core::{Highlight, Role};
use tower_lsp_server::ls_types::*;

use crate::lines::Lines;

const TYPES: [(Role, SemanticTokenType); 10] = [
    (Role::Comment, SemanticTokenType::COMMENT),
    (Role::String, SemanticTokenType::STRING),
    (Role::Number, SemanticTokenType::NUMBER),
    (Role::Keyword, SemanticTokenType::KEYWORD),
    (Role::Value, SemanticTokenType::VARIABLE),
    (Role::Argument, SemanticTokenType::PARAMETER),
    (Role::Field, SemanticTokenType::PROPERTY),
    (Role::Function, SemanticTokenType::FUNCTION),
    (Role::MonadicOperator, SemanticTokenType::MACRO),
    (Role::DyadicOperator, SemanticTokenType::TYPE),
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(|(_, name)| name).into(),
        token_modifiers: vec![SemanticTokenModifier::DEFINITION, SemanticTokenModifier::DEFAULT_LIBRARY],
    }
}

/// A highlight that spans lines becomes a token on each, which is all that most editors accept.
pub fn encode(lines: &Lines, highlights: &[Highlight]) -> Vec<SemanticToken> {
    let (mut tokens, mut previous) = (Vec::with_capacity(highlights.len()), Position::default());
    for highlight in highlights {
        let Range { start, end } = lines.range(highlight.range);
        // No language has both, so they can share a type.
        let shown = if highlight.role == Role::Type { Role::DyadicOperator } else { highlight.role };
        let token_type = TYPES.iter().position(|(role, _)| *role == shown).expect("each role has a type") as u32;
        let token_modifiers_bitset = u32::from(highlight.is_definition) | u32::from(highlight.is_built_in) << 1;
        for line in start.line..=end.line {
            let first = if line == start.line { start.character } else { 0 };
            let last = if line == end.line { end } else { lines.position(lines.end_of(line)) }.character;
            if first < last {
                let delta_line = line - previous.line;
                let delta_start = if delta_line == 0 { first - previous.character } else { first };
                tokens.push(SemanticToken {
                    delta_line,
                    delta_start,
                    length: last - first,
                    token_type,
                    token_modifiers_bitset,
                });
                previous = Position::new(line, first);
            }
        }
    }
    tokens
}
