//! What a reviewer would otherwise have to repeat.

use std::fs;
use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use crate::support::{assert_none, files, root};

#[test]
fn each_module_opens_with_what_it_is_for() {
    check("open it with a `//!` comment that says what it is for", |_, text| text.starts_with("//!"));
}

#[test]
fn each_crate_but_the_library_says_that_it_is_internal() {
    let notice = "This crate is internal to Burin: its interface may change in any release.";
    let is_root = |path: &Path| path.ends_with("src/lib.rs") || path.ends_with("src/main.rs");
    let is_crate = |path: &Path| is_root(path) && !path.starts_with("library");
    check(&format!("its opening comment must say: {notice}"), |path, text| !is_crate(path) || text.contains(notice));
}

#[test]
fn only_the_kernels_and_the_compiler_allow_unsafe_code() {
    let may = |path: &Path| ["eval/array", "eval/jit", "tests"].iter().any(|folder| path.starts_with(folder));
    check("put unsafe code in eval/array or eval/jit", |path, text| may(path) || !text.contains("unsafe_code"));
}

#[test]
fn each_link_in_the_manual_leads_somewhere() {
    let mut broken = Vec::new();
    for page in files(&root().join("docs"), "md").into_iter().chain([root().join("README.md")]) {
        for event in Parser::new(&fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !(dest_url.starts_with("https:")
                || target.exists() && (anchor.is_empty() || has_anchor(&target, anchor)))
            {
                broken.push(format!("{}: mend the link to {dest_url}", page.display()));
            }
        }
    }
    assert_none(broken);
}

fn has_anchor(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let mut headings = text.lines().filter_map(|line| line.split_once("# ")).map(|(_, title)| title.replace(' ', "-"));
    headings.any(|it| it.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "") == anchor)
}

fn check(remedy: &str, is_tidy: impl Fn(&Path, &str) -> bool) {
    let paths = files(root(), "rs");
    assert!(paths.iter().any(|path| path.ends_with("cli/src/main.rs")));
    let untidy = paths.iter().filter(|it| !is_tidy(it.strip_prefix(root()).unwrap(), &fs::read_to_string(it).unwrap()));
    assert_none(untidy.map(|path| format!("{}: {remedy}", path.display())));
}
