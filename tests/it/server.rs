//! `burin lsp`, as an editor sees it. The features themselves are tested beside their language.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::burin;

#[test]
fn columns_are_in_the_agreed_encoding() {
    for (encoding, start) in [("utf-16", 7), ("utf-8", 11)] {
        let mut editor = Editor::start(&[encoding]);
        editor.open("a.bpl", "\"𝕩\" ⋄ totl\n");
        assert_eq!(editor.diagnostics("a.bpl", 1)[0]["range"], range(0, start, start + 4));
        editor.change("a.bpl", 2, range(0, start, start + 4), "1");
        assert_eq!(editor.diagnostics("a.bpl", 2), json!([]));
    }
}

#[test]
fn a_change_in_a_loaded_file_reaches_its_user_whether_it_is_open_or_not() {
    let mut editor = Editor::start(&[]);
    let library = editor.folder.path().join("lib.bpl");
    fs::write(&library, "f←1").unwrap();
    editor.open("main.bpl", "(•load \"./lib.bpl\").f\n");
    assert_eq!(editor.diagnostics("main.bpl", 1), json!([]));
    editor.open("lib.bpl", "g←1");
    assert_eq!(editor.diagnostics("main.bpl", 1)[0]["code"], "missing-key");
    editor.notify("textDocument/didClose", editor.document("lib.bpl"));
    assert_eq!(editor.diagnostics("main.bpl", 1), json!([]));
    fs::remove_file(&library).unwrap();
    assert_eq!(editor.diagnostics("main.bpl", 1)[0]["code"], "missing-module");
    fs::write(&library, "other←1").unwrap();
    assert_eq!(editor.diagnostics("main.bpl", 1)[0]["code"], "missing-key");
}

#[test]
fn the_workspace_includes_files_that_are_not_open() {
    let mut editor = Editor::start(&[]);
    fs::write(editor.folder.path().join("user.bpl"), "\u{feff}four←(•load \"./lib.bpl\").twice 2").unwrap();
    editor.open("lib.bpl", "twice←2×");
    let changes = &editor.ask("rename", "lib.bpl", 0, 0, json!({ "newName": "double" }))["result"]["changes"];
    assert_eq!(changes[editor.uri("user.bpl")], json!([{ "range": range(0, 25, 30), "newText": "double" }]));
    let refusal = editor.ask("rename", "lib.bpl", 0, 0, json!({ "newName": "1" }));
    assert_eq!(refusal["error"]["code"], -32803);
    let symbols = editor.request("workspace/symbol", json!({ "query": "fr" }));
    assert_eq!(symbols["result"][0]["location"], json!({ "uri": editor.uri("user.bpl"), "range": range(0, 0, 4) }));
}

#[test]
fn a_typed_name_becomes_its_glyph_except_in_prose() {
    let mut editor = Editor::start(&[]);
    editor.open("a.bpl", "x←`iota5\r\n`rho\r\n  \r\n⍝ `iota5 `");
    let mut typed = |line, column, key| {
        let more = json!({ "ch": key, "options": { "tabSize": 2, "insertSpaces": true } });
        editor.ask("onTypeFormatting", "a.bpl", line, column, more)["result"].take()
    };
    assert_eq!(typed(0, 8, "5"), json!([{ "range": range(0, 2, 7), "newText": "⍳" }]));
    assert_eq!(typed(2, 2, "\n"), json!([{ "range": range(1, 0, 4), "newText": "⍴" }]));
    assert_eq!(typed(3, 8, "5"), Value::Null);
    let unasked = json!({ "context": { "triggerKind": 2, "triggerCharacter": "`" } });
    assert_ne!(editor.ask("completion", "a.bpl", 0, 3, unasked.clone())["result"]["items"], json!([]));
    assert_eq!(editor.ask("completion", "a.bpl", 3, 10, unasked)["result"]["items"], json!([]));
}

#[test]
fn changes_that_interrupt_the_analysis_cause_no_failure_and_no_false_all_clear() {
    let mut editor = Editor::start(&[]);
    let lines: String = (0..300).map(|it| format!("x_{it}←n+⍳{it}\n")).collect();
    editor.open("a.bpl", &format!("n←1\n{lines}missing"));
    for version in 2..40 {
        let (id, method) = (version, "textDocument/documentSymbol");
        editor.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": editor.document("a.bpl") }));
        // This gives the request time to start waiting for the analysis.
        std::thread::sleep(Duration::from_millis(5));
        editor.change("a.bpl", version, range(0, 2, 99), &version.to_string());
    }
    editor.wait_for(|it| {
        assert!(it["error"].is_null() || it["error"]["code"] == -32801, "{it}");
        assert_ne!(it["params"]["diagnostics"], json!([]));
        it["params"]["version"] == 39
    });
}

#[test]
fn a_string_gets_a_token_on_each_of_its_lines() {
    let mut editor = Editor::start(&[]);
    editor.open("a.bpl", " \"a\r\n\r\n𝕩\"1");
    let tokens = editor.ask("semanticTokens/full", "a.bpl", 0, 0, json!({}));
    assert_eq!(tokens["result"]["data"], json!([0, 1, 2, 1, 0, 2, 0, 3, 1, 0, 0, 3, 1, 2, 0]));
}

#[test]
fn a_document_that_was_never_saved_is_served() {
    let mut editor = Editor::start(&[]);
    let item = json!({ "uri": "untitled:Untitled-1", "languageId": "bpl", "version": 1, "text": "1+2 × 3" });
    editor.notify("textDocument/didOpen", json!({ "textDocument": item }));
    let runs = editor.request("burin/runs", json!({ "textDocument": item, "position": { "line": 0, "character": 0 } }));
    assert_eq!(runs["result"], json!([range(0, 0, 3), range(0, 4, 5), range(0, 6, 7)]));
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

struct Editor {
    server: Child,
    messages: Receiver<Value>,
    folder: TempDir,
}

impl Editor {
    fn start(encodings: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = burin(folder.path(), &["lsp", "--stdio"]);
        // This hides the settings of whoever runs the tests.
        let mut server = command.env("HOME", folder.path()).env_remove("XDG_CONFIG_HOME").spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it)));
        let mut editor = Self { server, messages, folder };
        let capabilities = json!({ "general": { "positionEncodings": encodings } });
        editor.request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path().join(name).display().to_string().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn document(&self, name: &str) -> Value {
        json!({ "textDocument": { "uri": self.uri(name) } })
    }

    fn open(&self, name: &str, text: &str) {
        let item = json!({ "uri": self.uri(name), "languageId": "bpl", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }

    fn change(&self, name: &str, version: u32, range: Value, text: &str) {
        let (item, changes) =
            (json!({ "uri": self.uri(name), "version": version }), json!([{ "range": range, "text": text }]));
        self.notify("textDocument/didChange", json!({ "textDocument": item, "contentChanges": changes }));
    }

    /// The next diagnostics for this version of a document.
    fn diagnostics(&mut self, name: &str, version: u32) -> Value {
        let uri = self.uri(name);
        self.wait_for(|it| it["params"]["uri"] == uri && it["params"]["version"] == version)["params"]["diagnostics"]
            .take()
    }

    fn ask(&mut self, feature: &str, name: &str, line: u32, character: u32, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["position"] = json!({ "line": line, "character": character });
        self.request(&format!("textDocument/{feature}"), params)
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }));
        self.wait_for(|it| it["id"] == method)
    }

    fn notify(&self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn send(&self, message: Value) {
        let body = message.to_string();
        write!(self.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    /// The deadline only turns a hang into a failure.
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.messages.recv_timeout(Duration::from_secs(120)).unwrap())
            .find(is_wanted)
            .unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = self.server.wait();
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<_> = output.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
    let length = headers.first()?.strip_prefix("Content-Length: ")?.parse().ok()?;
    serde_json::from_reader(output.take(length)).ok()
}
