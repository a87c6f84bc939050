// Runs `burin lsp`, and makes the requests that VS Code doesn't make by itself.

import * as vscode from "vscode";
import { DocumentOnTypeFormattingRequest, LanguageClient, type Range } from "vscode-languageclient/node";

import { findBurin } from "./program";

export class Server {
  private client: LanguageClient | undefined;
  /** Restarts take turns, so that two can't leave two servers running. */
  private restarted = Promise.resolve();

  constructor(private readonly languages: string[]) {}

  restart(): Promise<void> {
    // The client reports its own failures to the user.
    this.restarted = this.restarted.then(() => this.start()).catch(console.error);
    return this.restarted;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
  }

  serves(document: vscode.TextDocument): boolean {
    return this.languages.includes(document.languageId);
  }

  /** The glyph for the name that `key` ended. `position` is just after the key. */
  async expansion(
    document: vscode.TextDocument,
    position: vscode.Position,
    key: string,
  ): Promise<vscode.TextEdit | undefined> {
    const client = await this.running();
    if (!client) return undefined;
    const edits = await client.sendRequest(DocumentOnTypeFormattingRequest.type, {
      ...client.code2ProtocolConverter.asTextDocumentPositionParams(document, position),
      ch: key,
      options: { tabSize: 2, insertSpaces: true },
    });
    return client.protocol2CodeConverter.asTextEdit(edits?.[0]);
  }

  /** The runs of the statement at `position`. */
  async runs(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.Range[]> {
    const client = await this.running();
    if (!client) return [];
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
    const runs = await client.sendRequest<Range[] | null>("burin/runs", place);
    return client.protocol2CodeConverter.asRanges(runs ?? []);
  }

  private async running(): Promise<LanguageClient | undefined> {
    await this.restarted;
    return this.client?.isRunning() ? this.client : undefined;
  }

  private async start(): Promise<void> {
    await this.stop().catch(console.error);
    const command = await findBurin();
    if (command === undefined) return;
    this.client = new LanguageClient(
      "burin",
      "Burin",
      { command, args: ["lsp"] },
      {
        documentSelector: this.languages.map((language) => ({ language })),
        // VS Code's own use of this request is off by default, and gives up when the next key comes too soon.
        middleware: { provideOnTypeFormattingEdits: () => null },
      },
    );
    await this.client.start();
  }
}
