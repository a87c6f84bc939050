//! What each crate must not know, held against its direct dependencies. Tests may depend on anything.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{assert_none, root};

/// For the crates under a folder, what they must not depend on: the crates under another folder, a library, or any
/// `LANGUAGE`'s own crates.
const RULES: &[(&str, &[&str])] = &[
    ("glyphs", &[""]),
    ("analysis/layout", &[""]),
    ("syntax", &["salsa", "analysis", "eval", "ide"]),
    ("syntax/core", &[LANGUAGE]),
    ("analysis", &["eval", "ide"]),
    ("analysis/core", &[LANGUAGE]),
    ("eval", &["ide"]),
    ("eval/core", &[LANGUAGE, "syntax", "analysis", "eval"]),
    ("eval/array", &[LANGUAGE, "syntax", "analysis/core"]),
    ("eval/jit", &[LANGUAGE, "syntax", "analysis/core", "eval/primitives"]),
    ("eval/linalg", &[LANGUAGE, "syntax", "analysis", "eval/array"]),
    ("eval/optimize", &[LANGUAGE, "syntax", "analysis", "eval/array"]),
    ("eval/primitives", &[LANGUAGE, "syntax", "analysis/core"]),
    ("eval/system", &[LANGUAGE, "syntax", "analysis/core"]),
    ("ide/cells", &[LANGUAGE, "eval/array", "eval/primitives"]),
    ("ide/core", &[LANGUAGE]),
    ("ide/jupyter", &[LANGUAGE, "eval/array", "eval/primitives"]),
    ("ide/lsp", &[LANGUAGE, "eval/primitives"]),
    ("grammars", &["analysis", "eval"]),
    ("keyboards", &["analysis", "eval"]),
    ("fonts", &["analysis", "eval"]),
    ("course", &[LANGUAGE, "eval/primitives"]),
    ("library", &[LANGUAGE, "eval/array", "eval/primitives"]),
    ("cli", &[LANGUAGE, "eval/primitives"]),
    ("desktop", &[LANGUAGE, "eval/primitives"]),
];

const LANGUAGE: &str = "LANGUAGE";

/// The libraries that one crate keeps to itself, by the start of their names.
const PRIVATE: &[(&str, &str)] = &[("tower-lsp", "ide/lsp"), ("cranelift", "eval/jit"), ("egui", "desktop")];

/// A crate's folder, with the name and, if it is ours, the folder of one of its dependencies.
struct Dependency {
    of: String,
    name: String,
    folder: Option<String>,
}

#[test]
fn no_crate_knows_what_its_layer_must_not() {
    let dependencies = dependencies();
    assert!(dependencies.iter().any(|it| it.of == "cli" && it.folder.as_deref() == Some("ide/languages")));
    let faults = dependencies.iter().filter(|it| is_forbidden(it));
    assert_none(faults.map(|it| format!("{} must not depend on {}: see docs/architecture.md", it.of, it.name)));
}

#[test]
fn the_rules_catch_a_language_in_the_command_line() {
    let on = |folder: &str| Dependency { of: "cli".into(), name: String::new(), folder: Some(folder.into()) };
    assert!(is_forbidden(&on("eval/bpl")) && !is_forbidden(&on("eval/core")));
}

fn is_forbidden(Dependency { of, name, folder }: &Dependency) -> bool {
    let is = |banned: &&str| match folder {
        Some(folder) if *banned == LANGUAGE => {
            burin_languages::ALL.iter().any(|language| Path::new(folder).ends_with(language.records.name))
        }
        Some(folder) => Path::new(folder).starts_with(banned),
        None => name == banned,
    };
    RULES.iter().any(|(layer, banned)| Path::new(of).starts_with(layer) && banned.iter().any(is))
        || PRIVATE.iter().any(|(library, owner)| name.starts_with(library) && of != owner)
}

fn dependencies() -> Vec<Dependency> {
    let arguments = ["metadata", "--format-version=1", "--no-deps", "--offline"];
    let output = Command::new(env!("CARGO")).args(arguments).current_dir(root()).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let relative = |path: &Path| path.strip_prefix(root()).unwrap().to_string_lossy().replace('\\', "/");
    let mut all = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        let of = relative(Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap());
        for it in package["dependencies"].as_array().unwrap().iter().filter(|it| it["kind"] != "dev") {
            let folder = it["path"].as_str().map(Path::new).map(relative);
            all.push(Dependency { of: of.clone(), name: it["name"].as_str().unwrap().into(), folder });
        }
    }
    all
}
