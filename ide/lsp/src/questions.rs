//! Runs questions on other threads, so that the server goes on reading changes and cancellations.

use std::io;
use std::panic::AssertUnwindSafe;

use burin_ide_core::{Cancelled, FilePosition};
use burin_syntax_core::STACK_SIZE;
use futures::executor::ThreadPool;
use futures::task::SpawnExt;
use salsa::{CancellationToken, Database as _};
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::{TextDocumentIdentifier, TextDocumentPositionParams};

use crate::project::{Document, Project, Shared};

/// Enough that a slow search doesn't hold up a hover.
const THREADS: usize = 3;

pub struct Questions {
    shared: Shared,
    threads: ThreadPool,
}

impl Questions {
    pub fn start(shared: Shared) -> io::Result<Self> {
        Ok(Self { shared, threads: ThreadPool::builder().pool_size(THREADS).stack_size(STACK_SIZE).create()? })
    }

    /// Asks again each time that a change interrupts the question. Dropping the future stops it.
    pub async fn ask<T: Send + 'static>(&self, question: impl Fn(&Project) -> T + Clone + Send + 'static) -> Result<T> {
        loop {
            let (project, question) = (self.shared.snapshot(), question.clone());
            let _guard = CancelOnDrop(project.db.cancellation_token());
            let work = async move { Cancelled::catch(AssertUnwindSafe(move || question(&project))) };
            // A question that was waiting for another thread's work sees that thread's cancellation as a panic. So
            // every kind is tried again, and a real panic then happens here.
            if let Ok(answer) = self.threads.spawn_with_handle(work).map_err(|_| Error::internal_error())?.await {
                return Ok(answer);
            }
        }
    }

    /// Asks about a document as it is now. If it changes first, the question's positions mean nothing.
    pub async fn about<T: Send + 'static>(
        &self,
        TextDocumentIdentifier { uri }: TextDocumentIdentifier,
        question: impl Fn(&Project, &Document) -> T + Clone + Send + 'static,
    ) -> Result<T> {
        let serial = self.shared.lock().document(&uri).serial;
        let unless_changed = move |project: &Project| {
            let document = project.document(&uri);
            (document.serial == serial).then(|| question(project, &document))
        };
        self.ask(unless_changed).await?.ok_or_else(Error::content_modified)
    }

    pub async fn at<T: Send + 'static>(
        &self,
        TextDocumentPositionParams { text_document, position }: TextDocumentPositionParams,
        question: impl Fn(&Project, &Document, FilePosition) -> T + Clone + Send + 'static,
    ) -> Result<T> {
        self.about(text_document, move |project, document| question(project, document, document.at(position))).await
    }
}

struct CancelOnDrop(CancellationToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
