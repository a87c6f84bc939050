// The extension's entry point. What it knows of a language comes from the generated manifest and from the server.

import * as vscode from "vscode";

import { readManifest } from "./manifest";
import { insertGlyph } from "./picker";
import { Repls, runFile } from "./running";
import { Server } from "./server";
import { shadeRuns } from "./shading";
import { expandTypedNames } from "./typing";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const manifest = await readManifest(context.asAbsolutePath("manifest.json"));
  const languages = manifest.languages.map((language) => language.name);
  await vscode.commands.executeCommand("setContext", "burin.languages", languages);

  const current = (server = new Server(languages));
  const repls = new Repls();
  context.subscriptions.push(
    expandTypedNames(current),
    shadeRuns(current),
    editorCommand("burin.insertGlyph", (editor) => insertGlyph(manifest, editor)),
    editorCommand("burin.runFile", runFile),
    editorCommand("burin.sendToRepl", (editor) => repls.send(editor)),
    vscode.commands.registerCommand("burin.restartServer", () => current.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("burin.path")) await current.restart();
    }),
  );
  await current.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

function editorCommand(name: string, run: (editor: vscode.TextEditor) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(name, async () => {
    const editor = vscode.window.activeTextEditor;
    if (editor) await run(editor);
  });
}
