// Installs burin.vsix in real VS Code and uses it. It needs `code-server` and `chromium` on the PATH, and leaves a
// screenshot in out/vscode.png and VS Code's logs in out/logs.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { chromium, type Page } from "playwright-core";

import { burinPath, generate, ROOT } from "../scripts/burin";

const PROGRAM = `⍝ The mean of each row
mean←+/÷≢
scores←3 4⍴7 9 8 6 5 9 9 7 4 6 8 8
mean⍤1 scores
`;

const SETTINGS = {
  "editor.fontFamily": "Burin Mono",
  "editor.fontSize": 17,
  "editor.hover.above": false,
  "editor.occurrencesHighlight": "off",
  "editor.minimap.enabled": false,
  "terminal.integrated.gpuAcceleration": "off",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "telemetry.telemetryLevel": "off",
};

const burin = burinPath();
const home = mkdtempSync(path.join(tmpdir(), "burin-vscode-"));
const file = path.join(home, "project/scores.bpl");
// code-server needs the newer Node that is installed beside it.
const PATH = [path.dirname(which("code-server")), process.env.PATH].join(path.delimiter);
// Both programs keep everything in the scratch folder, and the browser finds the font there. With no gallery, the
// server has nowhere to connect to.
const env = { PATH, HOME: home, LANG: "C.UTF-8", EXTENSIONS_GALLERY: "{}" };

async function use(page: Page): Promise<void> {
  const { keyboard } = page;
  const seeLine = (text: string) => see(page, ".view-line", text);

  // The settings name a program that isn't there, until the user corrects them.
  await see(page, ".notification-list-item-message", "put its full path in the setting burin.path");
  await command(page, "Notifications: Clear All Notifications");
  await command(page, "View: Toggle Primary Side Bar Visibility");
  writeSettings(burin);
  await page.locator(".view-line").nth(3).click();
  await page.locator(".view-overlays [class*=TextEditorDecorationType]").nth(1).waitFor();
  await keyboard.press("Control+End");

  // Names become glyphs, however fast they come, but not in a string or when pasted.
  await keyboard.type("`iota5", { delay: 60 });
  await seeLine("⍳5");
  await keyboard.type("\n`reverse2 2`rho`iota(4)\n\"`rho \"\n");
  await seeLine("⌽2 2⍴⍳(4)");
  await page.evaluate("navigator.clipboard.writeText('`iota')");
  await keyboard.press("Control+V");
  await seeLine("`iota");
  await keyboard.type("7 `rho ");
  await seeLine("`iota7 ⍴ ");
  await seeLine('"`rho "');
  await keyboard.press("Control+Shift+K");
  await keyboard.press("Control+Shift+K");
  assert.equal(await page.locator(".unicode-highlight").count(), 0);

  // A search by meaning, in the completions and in the picker.
  await keyboard.press("Control+End");
  await keyboard.type("\n`shuffle", { delay: 60 });
  await see(page, ".suggest-widget .monaco-list-row", "¿");
  await keyboard.press("Tab");
  await keyboard.press("Control+K");
  await keyboard.press("g");
  await pick(page, "grade up");
  await seeLine("¿⍋");
  await keyboard.press("Control+Shift+K");

  // A look-alike character draws a diagnostic, whose quick fix puts the glyph in its place.
  await keyboard.press("Control+End");
  await keyboard.insertText("\nρscores");
  await page.locator(".squiggly-error, .squiggly-warning").first().waitFor();
  await keyboard.press("Home");
  await keyboard.press("Control+.");
  await see(page, ".action-widget .monaco-list-row", "⍴");
  await keyboard.press("Enter");
  await seeLine("⍴scores");

  await command(page, "Burin: Run File");
  await see(page, ".xterm-rows", "7.5 7.5 6.5");
  assert.equal(readFileSync(file, "utf8"), `${PROGRAM}⍳5\n⌽2 2⍴⍳(4)\n⍴scores`);

  await page.locator(".view-lines").first().click();
  await keyboard.press("Control+End");
  await keyboard.insertText("\n1+2 × +/⍳100");
  await keyboard.press("Shift+Enter");
  await see(page, ".xterm-rows", "14850");
  await keyboard.press("Control+J");
  await page.locator(".part.panel").waitFor({ state: "hidden" });

  await page.locator(".view-lines").first().click();
  await keyboard.press("Control+End");
  await keyboard.press("Control+Shift+Enter");
  await keyboard.insertText("1 2 3 + 4 5");
  await page.locator(".squiggly-error").first().waitFor();
  await keyboard.press("Control+End");
  for (let count = 0; count < 4; count++) await keyboard.press("ArrowLeft");
  await command(page, "Show or Focus Hover");
  await see(page, ".monaco-hover", "Indices");
}

async function see(page: Page, selector: string, text: string): Promise<void> {
  await page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
}

async function command(page: Page, title: string): Promise<void> {
  await page.keyboard.press("F1");
  await pick(page, title);
}

async function pick(page: Page, text: string): Promise<void> {
  await page.locator(".quick-input-box input:focus").waitFor();
  await page.keyboard.insertText(text);
  await see(page, ".quick-input-list .monaco-list-row.focused", text);
  await page.keyboard.press("Enter");
  await page.locator(".quick-input-widget").waitFor({ state: "hidden" });
}

function writeSettings(program: string): void {
  write(path.join(home, "data/User/settings.json"), JSON.stringify(SETTINGS));
  write(path.join(home, "project/.vscode/settings.json"), JSON.stringify({ "burin.path": program }));
}

function write(to: string, text: string): void {
  mkdirSync(path.dirname(to), { recursive: true });
  writeFileSync(to, text);
}

function which(program: string): string {
  return execFileSync("which", [program]).toString().trim();
}

async function address(log: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(log)) {
    const found = /listening on (http:\S+)/.exec(line)?.[1];
    if (found) return found;
  }
  throw new Error("code-server didn't start");
}

async function browse(url: string): Promise<void> {
  const browser = await chromium.launch({ executablePath: which("chromium"), env });
  const permissions = ["clipboard-read", "clipboard-write"];
  const page = await browser.newPage({ viewport: { width: 1100, height: 640 }, permissions });
  page.setDefaultTimeout(60_000);
  try {
    await page.goto(`${url}?${new URLSearchParams({ folder: path.dirname(file) }).toString()}`);
    await page.getByRole("treeitem", { name: path.basename(file) }).dblclick();
    await use(page);
  } finally {
    await page.screenshot({ path: path.join(ROOT, "out/vscode.png") });
    await browser.close();
  }
}

async function main(): Promise<void> {
  write(file, PROGRAM);
  writeSettings("missing/burin");
  generate(burin, "font", path.join(home, ".fonts"));
  const data = ["--user-data-dir", path.join(home, "data"), "--extensions-dir", path.join(home, "extensions")];
  execFileSync("code-server", [...data, "--install-extension", path.join(ROOT, "burin.vsix")], { env });
  const flags = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...data, ...flags, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
    detached: true,
  });
  const closed = once(server, "close");
  // The server is several processes, which `detached` puts in a group of their own.
  const stop = () => server.pid !== undefined && process.kill(-server.pid, "SIGKILL");
  process.once("SIGINT", stop).once("SIGTERM", stop);
  try {
    const url = await address(server.stdout);
    server.stdout.resume();
    await browse(url);
    console.log("The extension works in VS Code");
  } finally {
    stop();
    await closed;
    cpSync(path.join(home, "data/logs"), path.join(ROOT, "out/logs"), { recursive: true });
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

void main();
