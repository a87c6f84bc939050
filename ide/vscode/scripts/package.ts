// Builds burin.vsix from the bundled code, and from what Burin generates about each language.

import { createVSIX } from "@vscode/vsce";
import { buildSync } from "esbuild";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import * as path from "node:path";

import { burinPath, generate, ROOT } from "./burin";

interface Package {
  contributes: { languages?: { id: string }[] };
}

/** VS Code would box `⍳` and `⍴` as imitations of `i` and `p`. */
const EDITOR_DEFAULTS = {
  "editor.unicodeHighlight.ambiguousCharacters": false,
  "editor.unicodeHighlight.nonBasicASCII": false,
};

const folder = path.join(ROOT, "out/extension");
rmSync(folder, { recursive: true, force: true });
const burin = burinPath();
generate(burin, "textmate", folder);
generate(burin, "manifest", folder);
copyFileSync(path.join(ROOT, "README.md"), path.join(folder, "README.md"));
writeFileSync(path.join(folder, "package.json"), JSON.stringify(merged(read(ROOT), read(folder)), null, 2));
buildSync({
  entryPoints: [path.join(ROOT, "src/extension.ts")],
  outfile: path.join(folder, "extension.js"),
  bundle: true,
  platform: "node",
  external: ["vscode"],
});
void createVSIX({
  cwd: folder,
  packagePath: path.join(ROOT, "burin.vsix"),
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

function read(from: string): Package {
  return JSON.parse(readFileSync(path.join(from, "package.json"), "utf8")) as Package;
}

function merged(own: Package, generated: Package): object {
  const languages = (generated.contributes.languages ?? []).map((it) => it.id);
  const configurationDefaults = Object.fromEntries(languages.map((id) => [`[${id}]`, EDITOR_DEFAULTS]));
  return {
    ...own,
    files: ["**"],
    scripts: undefined,
    devDependencies: undefined,
    activationEvents: languages.map((id) => `onLanguage:${id}`),
    contributes: { ...own.contributes, ...generated.contributes, configurationDefaults },
  };
}
