//! What the server announces that it can do.

use std::collections::BTreeSet;

use tower_lsp_server::ls_types::*;

use crate::lines::Encoding;
use crate::tokens;

/// UTF-8 if the editor offers it, since offsets are kept in bytes.
pub fn encoding(client: &ClientCapabilities) -> Encoding {
    let offered = client.general.as_ref().and_then(|it| it.position_encodings.as_ref());
    if offered.is_some_and(|it| it.contains(&PositionEncodingKind::UTF8)) { Encoding::Utf8 } else { Encoding::Utf16 }
}

/// `prefix` is the key that starts a glyph's name.
pub fn announce(encoding: Encoding, prefix: char) -> ServerCapabilities {
    let languages = burin_languages::ALL.iter();
    let completion_triggers = languages.clone().flat_map(|it| it.language.completion_triggers()).chain([&prefix]);
    let signature_triggers = languages.flat_map(|it| it.language.signature_triggers());
    // Any key but a letter ends a glyph's name.
    let name_enders = (' '..='~').filter(|&it| !it.is_ascii_alphabetic() && it != prefix).chain([prefix]);
    let yes = Some(true);
    ServerCapabilities {
        position_encoding: Some(match encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: yes,
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        })),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: yes,
                change_notifications: yes.map(OneOf::Left),
            }),
            ..Default::default()
        }),
        semantic_tokens_provider: Some(
            SemanticTokensOptions {
                legend: tokens::legend(),
                full: yes.map(SemanticTokensFullOptions::Bool),
                ..Default::default()
            }
            .into(),
        ),
        inlay_hint_provider: yes.map(OneOf::Left),
        selection_range_provider: yes.map(Into::into),
        hover_provider: yes.map(Into::into),
        definition_provider: yes.map(OneOf::Left),
        references_provider: yes.map(OneOf::Left),
        document_highlight_provider: yes.map(OneOf::Left),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: yes,
            work_done_progress_options: Default::default(),
        })),
        document_symbol_provider: yes.map(OneOf::Left),
        workspace_symbol_provider: yes.map(OneOf::Left),
        folding_range_provider: yes.map(Into::into),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(distinct(completion_triggers)),
            ..Default::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(distinct(signature_triggers)),
            ..Default::default()
        }),
        document_formatting_provider: yes.map(OneOf::Left),
        document_on_type_formatting_provider: Some(DocumentOnTypeFormattingOptions {
            first_trigger_character: "\n".into(),
            more_trigger_character: Some(name_enders.map(String::from).collect()),
        }),
        code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
            code_action_kinds: Some(vec![
                CodeActionKind::QUICKFIX,
                CodeActionKind::REFACTOR_EXTRACT,
                CodeActionKind::REFACTOR_INLINE,
                CodeActionKind::REFACTOR_REWRITE,
            ]),
            ..Default::default()
        })),
        ..Default::default()
    }
}

fn distinct<'a>(characters: impl Iterator<Item = &'a char>) -> Vec<String> {
    BTreeSet::from_iter(characters).into_iter().map(char::to_string).collect()
}

/// Whether a request is for another language: triggers are announced for all of them at once.
pub fn is_foreign(trigger: Option<&str>, own: &[char]) -> bool {
    trigger.is_some_and(|it| !it.starts_with(own))
}
