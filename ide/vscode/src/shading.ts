// Shades the runs of the statement at the cursor, since the spaces between them decide how it groups.

import * as vscode from "vscode";

import type { Server } from "./server";

/** Milliseconds of quiet before asking, so that a held arrow key doesn't flood the server. */
const PAUSE = 50;

export function shadeRuns(server: Server): vscode.Disposable {
  const shade = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("burin.runBackground"),
    borderRadius: "3px",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
  let timer: NodeJS.Timeout | undefined;

  async function update(turn: typeof timer): Promise<void> {
    const active = vscode.window.activeTextEditor;
    const isWanted = vscode.workspace.getConfiguration("burin").get<boolean>("shadeRuns");
    const runs =
      active && isWanted && server.serves(active.document)
        ? await server.runs(active.document, active.selection.active)
        : [];
    if (turn !== timer) return;
    for (const editor of vscode.window.visibleTextEditors) editor.setDecorations(shade, editor === active ? runs : []);
  }

  function schedule(): void {
    clearTimeout(timer);
    // An edit cancels the request, and schedules another.
    timer = setTimeout(() => void update(timer).catch(() => undefined), PAUSE);
  }

  schedule();
  return vscode.Disposable.from(
    shade,
    vscode.window.onDidChangeActiveTextEditor(schedule),
    vscode.window.onDidChangeTextEditorSelection(schedule),
    vscode.workspace.onDidChangeTextDocument(schedule),
    vscode.workspace.onDidChangeConfiguration(schedule),
  );
}
