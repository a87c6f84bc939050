//! `burin export` and `burin import`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Ended, burin, finish};

const NOTEBOOK: &str = r#"⍝ %% md
⍝ # Rain & <b>sun</b>
⍝ <script>alert(1)</script>
⍝
⍝ [a](javascript:alert(2)) [b](https://example.org) ![c](https://example.org/c.png)

⍝ %% data
t←•csv •nget "rain.csv"  ⍝ </pre><script>
t

⍝ %%
⎕←"<img src=x onerror=alert(3)>"
•plot t.rain
"#;

fn folder(notebook: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("in")).unwrap();
    fs::write(folder.path().join("in/a.bpl"), notebook).unwrap();
    fs::write(folder.path().join("in/rain.csv"), "<i>city,rain\n<script>x</script>,1\nOslo,2.5\n").unwrap();
    folder
}

fn run(folder: &TempDir, args: &[&str]) -> Ended {
    finish(&mut burin(folder.path(), args), b"")
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_page_has_prose_code_tables_and_plots_and_text_stays_text() {
    let [page, from_windows] = [NOTEBOOK.into(), format!("\u{feff}{}", NOTEBOOK.replace('\n', "\r\n"))].map(|text| {
        let folder = folder(&text);
        let ended = run(&folder, &["export", "in/a.bpl", "-o", "a.html"]);
        assert_eq!((ended.status, &*ended.stderr), (0, ""));
        read(&folder, "a.html")
    });
    assert!(page == from_windows);
    for part in [
        "<h1>Rain &amp; &lt;b&gt;sun&lt;/b&gt;</h1>",
        r#"<a href="https://example.org">b</a>"#,
        r#"<span class="function">•csv</span>"#,
        "<th>&lt;i&gt;city</th>",
        "<td>2.5</td>",
        "&lt;img src=x",
        r#"src="data:image/svg+xml;base64,"#,
    ] {
        assert!(page.contains(part), "{part}");
    }
    for part in ["<script", "<b>", "<img src=x", "javascript:", "src=\"http"] {
        assert!(!page.contains(part), "{part}");
    }
}

#[test]
fn a_failing_cell_is_reported_and_shown() {
    let folder = folder("1+1\n⍝ %%\n1 2+1 2 3\n⍝ %%\n6×7\n");
    let ended = run(&folder, &["export", "in/a.bpl", "-o", "a.html"]);
    assert!(ended.status == 1 && ended.stderr.contains("The cell at line 3 of in/a.bpl failed"), "{ended:?}");
    let page = read(&folder, "a.html");
    assert!(page.contains("\n2</pre>") && page.contains("LENGTH ERROR") && !page.contains("\n42</pre>"));
}

#[test]
fn a_notebook_goes_to_jupyter_and_comes_back() {
    let folder = folder(NOTEBOOK);
    assert_eq!(run(&folder, &["export", "in/a.bpl", "-o", "b.ipynb"]).status, 0);
    let file: Value = serde_json::from_str(&read(&folder, "b.ipynb")).unwrap();
    assert_eq!(file["cells"][1]["source"][1], "t");
    assert_eq!(run(&folder, &["import", "b.ipynb"]).stdout, "Wrote b.bpl\n");
    assert_eq!(read(&folder, "b.bpl"), NOTEBOOK);
}

#[test]
fn import_overwrites_nothing_unasked_and_names_what_is_wrong() {
    let folder = folder("mine");
    let import = |language: &str, args: &[&str]| {
        let cells = json!([{ "cell_type": "code", "source": "1" }]);
        let file = json!({ "cells": cells, "metadata": { "kernelspec": { "language": language } } });
        fs::write(folder.path().join("in/a.ipynb"), format!("\u{feff}{file}")).unwrap();
        run(&folder, &[&["import", "in/a.ipynb"], args].concat()).stderr
    };
    assert!(import("bpl", &[]).contains("in/a.bpl is already there"));
    assert!(import("python", &["--force"]).contains("no language called `python`"));
    assert!(import("bpl", &["--force", "-o", "in/a.ipynb"]).contains("is the file that is being read"));
    assert!(run(&folder, &["import", "in/rain.csv"]).stderr.contains("it isn't a Jupyter notebook"));
    assert_eq!(read(&folder, "in/a.bpl"), "mine");
    assert_eq!(import("bpl", &["--force"]) + &read(&folder, "in/a.bpl"), "⍝ %%\n1\n");
}
