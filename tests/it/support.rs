//! Starting the binary, talking to a worker, and finding the project's files.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::{NamedTempFile, TempDir};

/// The values of `BURIN_JIT` that force the interpreter and the compiler.
pub const ROUTES: [&str; 2] = ["never", "always"];

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The files with this extension under a folder, in order. Hidden folders and those that builds make are left out.
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if path.is_dir() && !name.starts_with('.') && !["target", "node_modules"].contains(&&*name) {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// Fails with every fault at once, so that one run shows them all.
pub fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "\n{}\n\n{} in all", faults.join("\n"), faults.len());
}

/// The binary, with all its streams piped.
pub fn burin(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_burin"));
    command.args(args).current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// How a run ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Ended {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command to its end, with this standard input.
pub fn finish(command: &mut Command, input: &[u8]) -> Ended {
    let mut child = command.spawn().unwrap();
    // A program needn't read its input.
    _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ended { status: output.status.code().unwrap_or_else(|| panic!("a signal ended it: {stderr}")), stdout, stderr }
}

/// A worker in an empty folder of its own.
pub struct Worker {
    child: Child,
    replies: BufReader<ChildStdout>,
    warnings: File,
    _folder: TempDir,
}

impl Worker {
    pub fn new() -> Self {
        Self::start(burin_languages::ALL[0].records.name, ROUTES[0])
    }

    pub fn start(language: &str, route: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut command = burin(folder.path(), &["--lang", language, "--worker"]);
        let stderr = NamedTempFile::new().unwrap();
        let (warnings, stderr) = (stderr.reopen().unwrap(), stderr.into_file());
        let mut child = command.env("BURIN_JIT", route).stderr(stderr).spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child, warnings, _folder: folder }
    }

    pub fn send(&mut self, line: impl ToString) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{}", line.to_string()).unwrap();
    }

    /// The next reply, or `None` if the worker has ended.
    pub fn reply(&mut self) -> Option<Value> {
        let line = (&mut self.replies).lines().next()?.unwrap();
        Some(serde_json::from_str(&line).unwrap())
    }

    /// The `result` of a request's reply.
    pub fn ask(&mut self, request: impl ToString) -> Value {
        let line = request.to_string();
        self.send(&line);
        self.reply().unwrap_or_else(|| panic!("the worker ended on {line}\n{}", self.stderr()))["result"].take()
    }

    /// What went to standard error since the last call.
    fn stderr(&mut self) -> String {
        let mut text = String::new();
        self.warnings.read_to_string(&mut text).unwrap();
        text
    }

    /// The warnings that code gives, what it shows, and then the first line of its error's report, if it has one.
    pub fn shown(&mut self, code: &str) -> String {
        let result = self.ask(json!({ "code": code }));
        let mut text = self.stderr();
        for event in result["output"].as_array().unwrap() {
            text.extend([
                event["data"]["text/plain"].as_str().unwrap(),
                if event["kind"] == "text" { "" } else { "\n" },
            ]);
        }
        text.extend(result["error"]["display"].as_str().and_then(|report| report.lines().next()));
        text.strip_suffix('\n').unwrap_or(&text).into()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // It may have ended already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
