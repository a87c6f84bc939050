//! Sends diagnostics. One thread does it, so that those of an older text never follow those of a newer one.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use burin_ide_core::{Cancelled, Diagnostic, File};
use futures::executor::block_on;
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::Uri;

use crate::convert;
use crate::project::{Document, Shared};

/// How long to wait for a change before looking at the disk.
const QUIET: Duration = Duration::from_millis(500);

/// What the editor was last sent for a document.
struct Sent {
    uri: Uri,
    serial: u64,
    diagnostics: Vec<Diagnostic>,
}

/// Publishes after each message on the channel, until it closes.
pub fn run(client: &Client, shared: &Shared, changes: &Receiver<()>) {
    let mut sent = HashMap::new();
    loop {
        match changes.recv_timeout(QUIET) {
            Ok(()) => changes.try_iter().for_each(drop),
            Err(RecvTimeoutError::Timeout) if shared.lock().refresh() => {}
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return,
        }
        while publish(client, shared, &mut sent).is_none() {}
    }
}

/// Checks every open document, since any may load the one that changed. Gives nothing if a change interrupts it.
fn publish(client: &Client, shared: &Shared, sent: &mut HashMap<File, Sent>) -> Option<()> {
    let mut documents: Vec<_> = shared.lock().open_documents().cloned().collect();
    documents.sort_by_key(|it| Reverse(it.serial));
    for (_, closed) in sent.extract_if(|&file, _| documents.iter().all(|it| it.file != file)) {
        block_on(client.publish_diagnostics(closed.uri, Vec::new(), None));
    }
    for document in documents {
        let diagnostics = check(shared, &document)?;
        let Document { file, serial, version, .. } = document;
        if sent.get(&file).is_none_or(|it| it.serial != serial || it.diagnostics != diagnostics) {
            let converted = diagnostics.iter().map(|it| convert::diagnostic(&document, it)).collect();
            block_on(client.publish_diagnostics(document.uri.clone(), converted, version));
            sent.insert(file, Sent { uri: document.uri, serial, diagnostics });
        }
    }
    Some(())
}

fn check(shared: &Shared, document: &Document) -> Option<Vec<Diagnostic>> {
    let project = shared.snapshot();
    if project.document(&document.uri).serial != document.serial {
        return None;
    }
    match catch_unwind(AssertUnwindSafe(|| document.language().diagnostics(&project.db, document.file).to_vec())) {
        Ok(diagnostics) => Some(diagnostics),
        Err(payload) if payload.is::<Cancelled>() => None,
        // The panic has been reported on standard error. Old diagnostics would point at the wrong text.
        Err(_) => Some(Vec::new()),
    }
}
