//! Turns a language's answers into the protocol's types.

use burin_ide_core::{self as ide, HintKind, RefactoringKind, Role, Severity, TextSize, Usage};
use tower_lsp_server::ls_types::*;

use crate::lines::Lines;
use crate::project::{Document, Project};

pub fn diagnostic(document: &Document, found: &ide::Diagnostic) -> Diagnostic {
    let related = |label: &ide::Label| DiagnosticRelatedInformation {
        location: Location::new(document.uri.clone(), document.lines.range(label.range)),
        message: label.message.clone(),
    };
    // Editors fade such code, where a warning would underline each name that is about to be used.
    let is_unused = found.code.starts_with("unused-");
    Diagnostic {
        range: document.lines.range(found.range),
        severity: Some(match found.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning if is_unused => DiagnosticSeverity::HINT,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(found.code.into())),
        source: Some("burin".into()),
        message: found.hint.iter().fold(found.message.clone(), |message, hint| format!("{message}\nhint: {hint}")),
        related_information: (!found.labels.is_empty()).then(|| found.labels.iter().map(related).collect()),
        tags: is_unused.then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Default::default()
    }
}

pub fn edits(lines: &Lines, edits: &[ide::Edit]) -> Vec<TextEdit> {
    edits.iter().map(|edit| TextEdit::new(lines.range(edit.range), edit.text.clone())).collect()
}

/// With versions, an editor can refuse edits to a text that has changed since.
pub fn change(change: &[(Document, Vec<ide::Edit>)], with_versions: bool) -> WorkspaceEdit {
    let by_document = change.iter().map(|(document, changes)| (document, edits(&document.lines, changes)));
    if !with_versions {
        return WorkspaceEdit::new(by_document.map(|(document, edits)| (document.uri.clone(), edits)).collect());
    }
    let versioned = by_document.map(|(Document { uri, version, .. }, edits)| TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri: uri.clone(), version: *version },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    });
    WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(versioned.collect())), ..Default::default() }
}

pub fn locations(project: &Project, places: &[ide::FileRange]) -> Vec<Location> {
    let in_one_file = |places: &[ide::FileRange]| {
        let Document { uri, lines, .. } = project.document_of(places[0].file)?;
        Some(places.iter().map(|it| Location::new(uri.clone(), lines.range(it.range))).collect::<Vec<_>>())
    };
    places.chunk_by(|a, b| a.file == b.file).filter_map(in_one_file).flatten().collect()
}

pub fn highlight(lines: &Lines, reference: &ide::Reference) -> DocumentHighlight {
    let kind = if reference.usage == Usage::Read { DocumentHighlightKind::READ } else { DocumentHighlightKind::WRITE };
    DocumentHighlight { range: lines.range(reference.at.range), kind: Some(kind) }
}

pub fn hint(lines: &Lines, hint: ide::Hint) -> InlayHint {
    let is_shape = hint.kind == HintKind::Shape;
    InlayHint {
        position: lines.position(hint.offset),
        label: hint.label.into(),
        kind: is_shape.then_some(InlayHintKind::TYPE),
        padding_left: Some(is_shape),
        padding_right: None,
        text_edits: None,
        tooltip: None,
        data: None,
    }
}

pub fn selection(lines: &Lines, offset: TextSize, ranges: &[ide::TextRange]) -> SelectionRange {
    // Writing the answer recurses once for each range, and nobody widens a selection this many times.
    const MOST: usize = 64;
    let around = |parent, &range| Some(Box::new(SelectionRange { range: lines.range(range), parent }));
    let nothing = || SelectionRange { range: lines.range(ide::TextRange::empty(offset)), parent: None };
    ranges.iter().take(MOST).rev().fold(None, around).map_or_else(nothing, |innermost| *innermost)
}

pub fn fold(lines: &Lines, fold: ide::Fold) -> Option<FoldingRange> {
    let Range { start, end } = lines.range(fold.range);
    let kind = fold.is_comment.then_some(FoldingRangeKind::Comment);
    (start.line < end.line).then(|| FoldingRange {
        start_line: start.line,
        end_line: end.line,
        kind,
        ..Default::default()
    })
}

#[expect(deprecated, reason = "the protocol's type has a deprecated field, which must be filled in")]
pub fn symbol(lines: &Lines, found: ide::Symbol) -> DocumentSymbol {
    DocumentSymbol {
        name: found.name,
        detail: found.detail,
        kind: symbol_kind(found.role),
        range: lines.range(found.range),
        selection_range: lines.range(found.name_range),
        children: Some(found.children.into_iter().map(|child| symbol(lines, child)).collect()),
        tags: None,
        deprecated: None,
    }
}

pub fn workspace_symbol(document: &Document, found: ide::Symbol) -> WorkspaceSymbol {
    WorkspaceSymbol {
        name: found.name,
        kind: symbol_kind(found.role),
        location: OneOf::Left(Location::new(document.uri.clone(), document.lines.range(found.name_range))),
        container_name: None,
        tags: None,
        data: None,
    }
}

fn symbol_kind(role: Role) -> SymbolKind {
    match role {
        Role::Function => SymbolKind::FUNCTION,
        Role::Type => SymbolKind::CLASS,
        Role::Field => SymbolKind::FIELD,
        Role::MonadicOperator | Role::DyadicOperator => SymbolKind::OPERATOR,
        _ => SymbolKind::VARIABLE,
    }
}

/// The list is always incomplete, so that the editor asks again as the user types, and keeps our matches and order.
pub fn completions(lines: &Lines, text: &str, found: Vec<ide::Completion>) -> CompletionResponse {
    let item = |(rank, it): (usize, ide::Completion)| CompletionItem {
        label: it.label,
        kind: Some(match it.role {
            Role::Function => CompletionItemKind::FUNCTION,
            Role::MonadicOperator | Role::DyadicOperator => CompletionItemKind::OPERATOR,
            Role::Value | Role::Argument => CompletionItemKind::VARIABLE,
            Role::Field => CompletionItemKind::FIELD,
            Role::Type => CompletionItemKind::CLASS,
            Role::String | Role::Number => CompletionItemKind::CONSTANT,
            Role::Keyword | Role::Comment => CompletionItemKind::KEYWORD,
        }),
        detail: it.detail,
        documentation: it.documentation.map(markdown).map(Documentation::MarkupContent),
        sort_text: Some(format!("{rank:04}")),
        filter_text: Some(text[it.edit.range].into()).filter(|typed: &String| !typed.is_empty()),
        text_edit: Some(TextEdit::new(lines.range(it.edit.range), it.edit.text).into()),
        ..Default::default()
    };
    CompletionList { is_incomplete: true, items: found.into_iter().enumerate().map(item).collect() }.into()
}

pub fn signatures(found: ide::Signatures) -> SignatureHelp {
    let signature = |ide::Signature { label, arguments, documentation }| {
        let units = |offset: TextSize| label[..offset.into()].encode_utf16().count() as u32;
        let parameter = |range: ide::TextRange| ParameterInformation {
            label: ParameterLabel::LabelOffsets([units(range.start()), units(range.end())]),
            documentation: None,
        };
        let parameters = Some(Vec::into_iter(arguments).map(parameter).collect());
        let documentation = Option::map(documentation, markdown).map(Documentation::MarkupContent);
        SignatureInformation { label, documentation, parameters, active_parameter: None }
    };
    SignatureHelp {
        signatures: found.all.into_iter().map(signature).collect(),
        active_signature: Some(found.active as u32),
        active_parameter: Some(found.argument as u32),
    }
}

pub fn refactoring_kind(kind: RefactoringKind) -> CodeActionKind {
    match kind {
        RefactoringKind::Extract => CodeActionKind::REFACTOR_EXTRACT,
        RefactoringKind::Inline => CodeActionKind::REFACTOR_INLINE,
        RefactoringKind::Rewrite => CodeActionKind::REFACTOR_REWRITE,
    }
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
