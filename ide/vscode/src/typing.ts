// Turns a prefix and a name into a glyph as the user types. The server knows the names, the prefix and where strings
// are. This side knows what was typed and what was pasted, and keeps its place while typing goes on.

import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";

import type { Server } from "./server";

/** A typed character other than a letter. It may be a prefix, or the end of a name, or both. */
interface Key {
  offset: number;
  text: string;
}

/** What one key can insert: a character, a pair of brackets, or an indented line. */
const ONE_KEY = /^(.{0,2}|\r?\n\s*)$/u;
const LETTER = /^[a-z]/i;
const REMEMBERED_KEYS = 256;

export function expandTypedNames(server: Server): vscode.Disposable {
  let document: vscode.TextDocument | undefined;
  let keys: Key[] = [];
  let finished = Promise.resolve();

  function follow({ rangeOffset, rangeLength, text }: vscode.TextDocumentContentChangeEvent): void {
    const isKept = (key: Key) => key.offset < rangeOffset || key.offset >= rangeOffset + rangeLength;
    keys = ONE_KEY.test(text) ? keys.filter(isKept).slice(-REMEMBERED_KEYS) : [];
    for (const key of keys) if (key.offset >= rangeOffset) key.offset += text.length - rangeLength;

    const [first] = text.replace("\r", "");
    if (first === undefined || LETTER.test(first) || !ONE_KEY.test(text)) return;
    const key = { offset: rangeOffset, text: first };
    keys.push(key);
    finished = finished.then(() => expand(key)).catch(console.error);
  }

  /** Tries again whenever the text changes before the edit is made. */
  async function expand(key: Key): Promise<void> {
    for (;;) {
      // The server must hear of the change first.
      await setImmediate();
      const editor = vscode.window.activeTextEditor;
      if (!editor || editor.document !== document || !keys.includes(key)) return;
      const [text, version] = [editor.document, editor.document.version];
      const { line, character } = text.positionAt(key.offset);
      if (!LETTER.test(text.lineAt(line).text.charAt(character - 1))) return;

      const after =
        key.text === "\n" ? new vscode.Position(line + 1, 0) : text.positionAt(key.offset + key.text.length);
      const edit = await server.expansion(text, after, key.text).catch(() => undefined);
      if (text.version !== version) continue;
      if (!edit || !keys.some((prefix) => prefix.offset === text.offsetAt(edit.range.start))) return;
      const isMade = await editor.edit((builder) => {
        builder.replace(edit.range, edit.newText);
      });
      if (isMade || text.version === version) return;
    }
  }

  return vscode.workspace.onDidChangeTextDocument((event) => {
    if (!server.serves(event.document)) return;
    // What an undo brings back wasn't typed.
    const isUndo = event.reason !== undefined;
    if (isUndo || event.document !== document) [document, keys] = [event.document, []];
    if (!isUndo) event.contentChanges.forEach(follow);
  });
}
