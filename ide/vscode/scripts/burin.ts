// How the scripts run Burin: the program that $BURIN names, or else the one that this checkout builds.

import { execFileSync } from "node:child_process";
import * as path from "node:path";

export const ROOT = path.resolve(__dirname, "../..");

export function burinPath(): string {
  if (process.env.BURIN) return path.resolve(process.env.INIT_CWD ?? ".", process.env.BURIN);
  const build = ["build", "--package", "burin-cli", "--message-format", "json-render-diagnostics"];
  const output = execFileSync("cargo", build, { cwd: ROOT, maxBuffer: 2 ** 26, stdio: ["ignore", "pipe", "inherit"] });
  const messages = output.toString().trim().split("\n");
  const program = messages.map((it) => (JSON.parse(it) as { executable?: string | null }).executable).findLast(Boolean);
  if (!program) throw new Error("cargo built no program");
  return program;
}

export function generate(burin: string, target: string, folder: string): void {
  execFileSync(burin, ["generate", target, "--out", folder]);
}
