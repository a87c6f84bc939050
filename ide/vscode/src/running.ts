// Runs code in VS Code's terminal. No shell is involved, so a file's name needs no quoting.

import * as path from "node:path";
import * as vscode from "vscode";

import { findBurin } from "./program";

export async function runFile({ document }: vscode.TextEditor): Promise<void> {
  const program = await findBurin();
  const saved = await vscode.workspace.save(document.uri);
  if (program === undefined || !saved) return;
  const [file, name] = [saved.fsPath, path.basename(saved.fsPath)];
  const execution = new vscode.ProcessExecution(program, ["--lang", document.languageId, file], { cwd: folder(saved) });
  const scope = vscode.workspace.getWorkspaceFolder(saved) ?? vscode.TaskScope.Workspace;
  const task = new vscode.Task({ type: "burin", file }, scope, name, "burin", execution, []);
  task.presentationOptions = { clear: true, echo: false, showReuseMessage: false };
  await vscode.tasks.executeTask(task);
}

/** One REPL for each language, started when it is first needed. */
export class Repls {
  private readonly terminals = new Map<string, vscode.Terminal>();

  async send({ document, selection }: vscode.TextEditor): Promise<void> {
    const text = selection.isEmpty ? document.lineAt(selection.active).text : document.getText(selection);
    const terminal = await this.terminal(document);
    terminal?.show(true);
    terminal?.sendText(pasted(text.trimEnd()));
  }

  private async terminal({ languageId, uri }: vscode.TextDocument): Promise<vscode.Terminal | undefined> {
    const program = await findBurin();
    if (program === undefined) return undefined;
    let terminal = this.terminals.get(languageId);
    if (!terminal || terminal.exitStatus) {
      const [shellArgs, cwd] = [["--lang", languageId], folder(uri)];
      terminal = vscode.window.createTerminal({ name: "Burin", shellPath: program, shellArgs, cwd, isTransient: true });
      this.terminals.set(languageId, terminal);
    }
    return terminal;
  }
}

/** Marks text as pasted, so that the REPL takes its backticks and line breaks as they are. Windows has no such mark. */
function pasted(text: string): string {
  return process.platform === "win32" ? text : `\x1b[200~${text.replaceAll("\x1b", "")}\x1b[201~`;
}

/** Where a program's relative paths start: the workspace's folder, or else the file's. */
function folder(uri: vscode.Uri): string | undefined {
  const own = uri.scheme === "file" ? path.dirname(uri.fsPath) : undefined;
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath ?? own;
}
