// Finds the `burin` program.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

/** The program's name or path. If it doesn't run, this tells the user what to do, and gives nothing. */
export async function findBurin(): Promise<string | undefined> {
  const setting = vscode.workspace.getConfiguration("burin").get<string>("path")?.trim() || "burin";
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
  const program = path.basename(setting) === setting ? setting : path.resolve(folder, setting);
  try {
    await promisify(execFile)(program, ["--version"]);
    return program;
  } catch {
    void explainMissing(program);
    return undefined;
  }
}

async function explainMissing(program: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `Burin can't run "${program}". Install Burin, or put its full path in the setting burin.path.`,
    "Open Setting",
    "Try Again",
  );
  if (choice === "Open Setting") await vscode.commands.executeCommand("workbench.action.openSettings", "burin.path");
  if (choice === "Try Again") await vscode.commands.executeCommand("burin.restartServer");
}
