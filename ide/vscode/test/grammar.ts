// Runs the TextMate grammars in VS Code's own engine. Its one argument is the folder of samples, with the token at each
// byte, that grammars/tests/neovim.lua writes from the tree-sitter grammars.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as path from "node:path";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { type IGrammar, INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

import { burinPath, generate, ROOT } from "../scripts/burin";

interface Sample {
  lines: string[];
  tokens: string[][];
}

/** For each language, a text and the words in it. */
const WORDS = {
  bpl: ["größe←⍳n_1+f2", "größe", "n_1", "f"],
  bee: ["α₁∈n_1+f2", "α₁", "n_1", "f2"],
};

async function main(samplesFolder: string): Promise<void> {
  const folder = path.join(ROOT, "out/textmate");
  generate(burinPath(), "textmate", folder);
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  for (const [name, [text, ...expected]] of Object.entries(WORDS)) {
    const grammar = await load(path.join(folder, `syntaxes/${name}.tmLanguage.json`), name);
    const samples = JSON.parse(readFileSync(path.join(samplesFolder, `${name}.json`), "utf8")) as Sample[];
    assert.ok(samples.length > 0);
    for (const { lines, tokens } of samples) assert.deepEqual(tokenize(grammar, lines), tokens, lines.join("\n"));

    const configuration = readFileSync(path.join(folder, `${name}-configuration.json`), "utf8");
    const words = new RegExp((JSON.parse(configuration) as { wordPattern: string }).wordPattern, "g");
    assert.deepEqual(text?.match(words), expected);
    console.log(`TextMate agrees with tree-sitter on ${String(samples.length)} programs in ${name}`);
  }
}

async function load(file: string, name: string): Promise<IGrammar> {
  const registry = new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(file, "utf8"), file)),
  });
  const grammar = await registry.loadGrammar(`source.${name}`);
  assert.ok(grammar);
  return grammar;
}

/** The name of the token at each byte of each line. A scope ends with that name and the language's. */
function tokenize(grammar: IGrammar, lines: string[]): string[][] {
  let state = INITIAL;
  return lines.map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.flatMap(({ startIndex, endIndex, scopes }) =>
      Array<string>(Buffer.byteLength(line.slice(startIndex, endIndex))).fill(scopes[1]?.split(".").at(-2) ?? ""),
    );
  });
}

void main(process.argv[2] ?? "");
