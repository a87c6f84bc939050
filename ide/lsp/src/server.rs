//! A handler for each message of the protocol.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use burin_ide_core::{self as ide, FilePosition, TextSize, Usage, typing};
use burin_keyboards::{InputMethod, Settings};
use burin_languages::Hosted;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use crate::project::{self, Document, Project, Shared};
use crate::questions::Questions;
use crate::{capabilities, convert, tokens};

/// The most symbols that a search of the workspace gives.
const MOST_SYMBOLS: usize = 500;

pub struct Server {
    pub client: Client,
    shared: Shared,
    questions: Questions,
    /// Wakes the publisher.
    changes: mpsc::Sender<()>,
    keyboard: Settings,
    /// Why the user's settings couldn't be read.
    complaint: Option<String>,
    /// By the name of the language.
    inputs: HashMap<&'static str, InputMethod>,
    edits_have_versions: AtomicBool,
    was_shut_down: AtomicBool,
}

impl Server {
    pub fn new(client: Client, shared: Shared, questions: Questions, changes: mpsc::Sender<()>) -> Self {
        let (keyboard, complaint) = Settings::load().map_or_else(|it| (Settings::default(), Some(it)), |it| (it, None));
        let input = |it: &Hosted| (it.records.name, InputMethod::new(it.records, &keyboard));
        let inputs = burin_languages::ALL.iter().map(input).collect();
        let (edits_have_versions, was_shut_down) = Default::default();
        Self { client, shared, questions, changes, keyboard, complaint, inputs, edits_have_versions, was_shut_down }
    }

    pub fn was_shut_down(&self) -> bool {
        self.was_shut_down.load(Ordering::Relaxed)
    }

    /// `burin/runs`, which is ours.
    pub async fn runs(&self, params: TextDocumentPositionParams) -> Result<Vec<Range>> {
        let question = |project: &Project, document: &Document, at| {
            document.language().runs(&project.db, at).into_iter().map(|run| document.lines.range(run)).collect()
        };
        self.questions.at(params, question).await
    }

    fn change(&self, change: impl FnOnce(&mut Project)) {
        change(&mut self.shared.lock());
        // The publisher stops only when this sender is dropped.
        _ = self.changes.send(());
    }

    fn refresh(&self) {
        self.change(|project| _ = project.refresh());
    }

    /// The glyphs for the prefix and name at the cursor, if they are there. This needs no analysis, so it doesn't wait.
    fn complete_glyph(&self, params: &CompletionParams) -> Option<CompletionResponse> {
        let (project, place) = (self.shared.lock(), &params.text_document_position);
        let document = project.document(&place.text_document.uri);
        let (input, text) = (&self.inputs[document.hosted.records.name], document.file.text(&project.db));
        let before = &text[..document.at(place.position).offset.into()];
        let mut found = typing::completions(input, before)?;
        // In prose the prefix is punctuation, and a menu that opened by itself would take the next Enter.
        let is_unasked = params.context.as_ref().is_some_and(|it| it.trigger_character.is_some());
        if is_unasked && !input.is_in_code(before) {
            found.clear();
        }
        Some(convert::completions(&document.lines, text, found))
    }
}

impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        #[expect(deprecated, reason = "an editor with no workspace folders sends only this")]
        let root = params.root_uri;
        let uris: Vec<_> = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).collect();
        let folders = if uris.is_empty() { root.as_slice() } else { &uris }.iter().map(project::path).collect();
        let encoding = capabilities::encoding(&params.capabilities);
        self.change(|project| *project = Project::new(folders, project.default, encoding));
        let edits = params.capabilities.workspace.and_then(|it| it.workspace_edit);
        self.edits_have_versions.store(edits.is_some_and(|it| it.document_changes == Some(true)), Ordering::Relaxed);
        Ok(InitializeResult {
            capabilities: capabilities::announce(encoding, self.keyboard.prefix),
            server_info: Some(ServerInfo { name: "burin".into(), version: Some(env!("CARGO_PKG_VERSION").into()) }),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        if let Some(complaint) = &self.complaint {
            self.client.show_message(MessageType::WARNING, complaint).await;
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.was_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.change(|project| project.open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.change(|project| project.change(params));
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.change(|project| project.close(&params.text_document.uri));
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.refresh();
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        let folders = &mut self.shared.lock().folders;
        folders.retain(|folder| removed.iter().all(|it| project::path(&it.uri) != *folder));
        folders.extend(added.iter().map(|it| project::path(&it.uri)));
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        let question = |project: &Project, document: &Document| {
            let data = tokens::encode(&document.lines, &document.language().highlights(&project.db, document.file));
            Some(SemanticTokens { result_id: None, data }.into())
        };
        self.questions.about(params.text_document, question).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        let question = move |project: &Project, document: &Document| {
            let hints = document.language().hints(&project.db, document.over(params.range));
            Some(hints.into_iter().map(|hint| convert::hint(&document.lines, hint)).collect())
        };
        self.questions.about(params.text_document, question).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        let question = move |project: &Project, document: &Document| {
            let around = |at: FilePosition| {
                convert::selection(&document.lines, at.offset, &document.language().selections(&project.db, at))
            };
            Some(params.positions.iter().map(|&position| around(document.at(position))).collect())
        };
        self.questions.about(params.text_document, question).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let keyboard = self.keyboard.clone();
        let question = move |project: &Project, document: &Document, at| {
            let ide::Hover { range, markdown } = document.language().hover(&project.db, at, &keyboard)?;
            let contents = HoverContents::Markup(convert::markdown(markdown));
            Some(Hover { contents, range: Some(document.lines.range(range)) })
        };
        self.questions.at(params.text_document_position_params, question).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let question = |project: &Project, document: &Document, at| {
            Some(convert::locations(project, &document.language().definitions(&project.db, at)).into())
        };
        self.questions.at(params.text_document_position_params, question).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let question = move |project: &Project, document: &Document, at| {
            let found = document.language().references(&project.db, at, &|| project.files(document.hosted));
            let wanted = found.iter().filter(|it| params.context.include_declaration || it.usage != Usage::Definition);
            Some(convert::locations(project, &wanted.map(|it| it.at).collect::<Vec<_>>()))
        };
        self.questions.at(params.text_document_position, question).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let question = |project: &Project, document: &Document, at| {
            Some(mentions(project, document, at).map(|it| convert::highlight(&document.lines, &it)).collect())
        };
        self.questions.at(params.text_document_position_params, question).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let question = |project: &Project, document: &Document, at: FilePosition| {
            let here = mentions(project, document, at).filter(|it| it.at.range.contains_inclusive(at.offset)).last()?;
            Some(PrepareRenameResponse::Range(document.lines.range(here.at.range)))
        };
        self.questions.at(params, question).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        // Edits for an older text of a file would damage it.
        self.refresh();
        let with_versions = self.edits_have_versions.load(Ordering::Relaxed);
        let question = move |project: &Project, document: &Document, at| {
            let workspace = || project.files(document.hosted);
            let change = document.language().rename(&project.db, at, &params.new_name, &workspace);
            let change = change.map_err(|why| refusal(why.message(&project.db)))?;
            let change = change.into_iter().map(|(file, edits)| Some((project.document_of(file)?, edits)));
            Ok(change.collect::<Option<Vec<_>>>().map(|change| convert::change(&change, with_versions)))
        };
        self.questions.at(params.text_document_position, question).await?
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let question = |project: &Project, document: &Document| {
            let symbols = document.language().symbols(&project.db, document.file).into_iter();
            Some(DocumentSymbolResponse::Nested(symbols.map(|it| convert::symbol(&document.lines, it)).collect()))
        };
        self.questions.about(params.text_document, question).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        let question = move |project: &Project| {
            let files = burin_languages::ALL.iter().flat_map(|hosted| project.files(hosted));
            let mut found = Vec::new();
            for document in files.filter_map(|file| project.document_of(file)) {
                let symbols = document.language().symbols(&project.db, document.file).into_iter();
                let fitting = symbols.filter_map(|it| Some((ide::fit(&params.query, &it.name)?, it)));
                found.extend(fitting.map(|(fit, it)| (fit, convert::workspace_symbol(&document, it))));
            }
            found.sort_by_key(|(fit, symbol)| (*fit, symbol.name.len()));
            Some(WorkspaceSymbolResponse::Nested(found.into_iter().take(MOST_SYMBOLS).map(|it| it.1).collect()))
        };
        self.questions.ask(question).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        let question = |project: &Project, document: &Document| {
            let folds = document.language().folds(&project.db, document.file);
            Some(folds.into_iter().filter_map(|fold| convert::fold(&document.lines, fold)).collect())
        };
        self.questions.about(params.text_document, question).await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        if let Some(glyphs) = self.complete_glyph(&params) {
            return Ok(Some(glyphs));
        }
        let trigger = params.context.and_then(|it| it.trigger_character);
        let question = move |project: &Project, document: &Document, at| {
            if capabilities::is_foreign(trigger.as_deref(), document.language().completion_triggers()) {
                return None;
            }
            let found = document.language().completions(&project.db, at);
            Some(convert::completions(&document.lines, document.file.text(&project.db), found))
        };
        self.questions.at(params.text_document_position, question).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        let trigger = params.context.filter(|it| !it.is_retrigger).and_then(|it| it.trigger_character);
        let question = move |project: &Project, document: &Document, at| {
            if capabilities::is_foreign(trigger.as_deref(), document.language().signature_triggers()) {
                return None;
            }
            document.language().signatures(&project.db, at).map(convert::signatures)
        };
        self.questions.at(params.text_document_position_params, question).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        // A syntax error is on show already, and an editor that formats on saving would report it each time.
        let question = |project: &Project, document: &Document| {
            Some(convert::edits(&document.lines, &document.language().format(document.file.text(&project.db)).ok()?))
        };
        self.questions.about(params.text_document, question).await
    }

    /// Glyph input. It is answered at once, so that the next key can't cancel it.
    async fn on_type_formatting(&self, params: DocumentOnTypeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let project = self.shared.lock();
        let document = project.document(&text_document.uri);
        let up_to = |offset: TextSize| &document.file.text(&project.db)[..offset.into()];
        let before = match params.ch.as_str() {
            "\n" => position.line.checked_sub(1).map(|line| up_to(document.lines.end_of(line))),
            key => up_to(document.at(position).offset).strip_suffix(key),
        };
        let edit = before.and_then(|before| typing::expansion(&self.inputs[document.hosted.records.name], before));
        Ok(edit.map(|edit| convert::edits(&document.lines, &[edit])))
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let with_versions = self.edits_have_versions.load(Ordering::Relaxed);
        let question = move |project: &Project, document: &Document| {
            let (language, at) = (document.language(), document.over(params.range));
            let action = |title, kind, edits| CodeAction {
                title,
                kind: Some(kind),
                edit: Some(convert::change(&[(document.clone(), edits)], with_versions)),
                ..Default::default()
            };
            let mut actions = Vec::new();
            let diagnostics = language.diagnostics(&project.db, at.file).iter();
            for diagnostic in diagnostics.filter(|it| it.range.intersect(at.range).is_some()) {
                actions.extend(diagnostic.fixes.iter().map(|fix| CodeAction {
                    diagnostics: Some(vec![convert::diagnostic(document, diagnostic)]),
                    is_preferred: Some(diagnostic.fixes.len() == 1),
                    ..action(fix.title.clone(), CodeActionKind::QUICKFIX, fix.edits.clone())
                }));
            }
            for it in language.refactorings(&project.db, at, &|| project.files(document.hosted)) {
                actions.push(action(it.title, convert::refactoring_kind(it.kind), it.edits));
            }
            if let Some(only) = &params.context.only {
                let is_wanted = |kind: &CodeActionKind| only.iter().any(|it| kind.as_str().starts_with(it.as_str()));
                actions.retain(|action| action.kind.as_ref().is_some_and(is_wanted));
            }
            Some(actions.into_iter().map(Into::into).collect())
        };
        self.questions.about(params.text_document, question).await
    }
}

/// The references that are in the document itself.
fn mentions(project: &Project, document: &Document, at: FilePosition) -> impl Iterator<Item = ide::Reference> + use<> {
    document.language().references(&project.db, at, &Vec::new).into_iter().filter(move |it| it.at.file == at.file)
}

/// The protocol's error for a valid request that can't be done. Editors show its message.
fn refusal(reason: String) -> Error {
    Error { code: ErrorCode::ServerError(-32803), message: reason.into(), data: None }
}
