// A list of glyphs to search by name or by meaning.

import * as vscode from "vscode";

import type { Manifest, Meaning } from "./manifest";

export async function insertGlyph(manifest: Manifest, editor: vscode.TextEditor): Promise<void> {
  const language = manifest.languages.find((it) => it.name === editor.document.languageId) ?? manifest.languages[0];
  const chosen = await vscode.window.showQuickPick(
    (language?.meanings ?? []).flatMap((meaning) => items(manifest, meaning)),
    { placeHolder: "A name, or what it does", matchOnDescription: true, matchOnDetail: true },
  );
  if (!chosen) return;
  // As a snippet, it leaves the cursor after the glyph even if it replaces a selection.
  await editor.insertSnippet(new vscode.SnippetString().appendText(chosen.label));
}

function items(manifest: Manifest, meaning: Meaning): vscode.QuickPickItem[] {
  return [meaning.spelling, ...meaning.variants].map((spelling) => {
    const character = manifest.characters.find((it) => it.glyph === spelling);
    return {
      label: spelling,
      description: [meaning.title, character?.name].filter(Boolean).join(" · "),
      detail: [meaning.category.replace("-", " "), ...meaning.search].join(", "),
    };
  });
}
