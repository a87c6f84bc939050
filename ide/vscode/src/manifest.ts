// The parts of `burin generate manifest` that the extension reads.

import { readFile } from "node:fs/promises";

export interface Manifest {
  characters: { glyph: string; name: string; shortcut: string | null }[];
  languages: { name: string; meanings: Meaning[] }[];
}

export interface Meaning {
  spelling: string;
  variants: string[];
  title: string;
  category: string;
  search: string[];
}

export async function readManifest(path: string): Promise<Manifest> {
  return JSON.parse(await readFile(path, "utf8")) as Manifest;
}
