//! Reads the JSON targets back.

use burin_glyphs::{File, MANIFEST};
use expect_test::expect;
use serde_json::{Value, json};

fn read(files: &[File], path: &str) -> Value {
    serde_json::from_slice(&files.iter().find(|it| it.path == path).unwrap().contents).unwrap()
}

fn find<'a>(list: &'a Value, key: &str, wanted: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|it| it[key] == wanted).unwrap()
}

#[test]
fn the_manifest_has_every_fact_of_a_record() {
    let manifest = read(&burin_grammars::records::generate(&MANIFEST).unwrap(), "manifest.json");
    expect![[r#"{"glyph":"⍟","name":"circle-star","keys":"o8","shortcut":"Alt+o 8"}"#]]
        .assert_eq(&find(&manifest["characters"], "glyph", "⍟").to_string());
    let meanings = &find(&manifest["languages"], "name", "bpl")["meanings"];
    assert_eq!(meanings.as_array().unwrap().len(), burin_glyphs::bpl::LANGUAGE.meanings.len());
    let records = ["⍳", "⍨", "•ucs"].map(|spelling| {
        let mut record = find(meanings, "spelling", spelling).as_object().unwrap().clone();
        assert!(record.shift_remove("help").unwrap().as_str().unwrap().contains("```bpl"));
        record.iter().map(|(key, value)| format!("{key}: {value}\n")).collect::<String>()
    });
    expect![[r#"
        spelling: "⍳"
        variants: []
        name: "iota"
        title: "Indices / Index of"
        category: "function"
        role: null
        monad: {"name":"indices","ranks":[1],"pervasive":false}
        dyad: {"name":"index-of","ranks":[null,null],"pervasive":false}
        effects: []
        identity: null
        aliases: ["位"]
        lookalikes: ["ι","ɩ"]
        search: ["count","enumerate","position","look up"]
        options: []

        spelling: "⍨"
        variants: []
        name: "tilde-diaeresis"
        title: "Self / Commute"
        category: "monadic-operator"
        role: null
        monad: {"name":"self","ranks":[],"pervasive":false}
        dyad: {"name":"commute","ranks":[],"pervasive":false}
        effects: []
        identity: null
        aliases: ["己","换","換"]
        lookalikes: []
        search: ["swap","constant","flip arguments"]
        options: []

        spelling: "•ucs"
        variants: []
        name: "ucs"
        title: "Unicode"
        category: "system"
        role: null
        monad: {"name":"unicode","ranks":[null],"pervasive":false}
        dyad: {"name":"unicode","ranks":[null,null],"pervasive":false}
        effects: []
        identity: null
        aliases: []
        lookalikes: []
        search: ["code point","character","encode","utf"]
        options: []
    "#]]
    .assert_eq(&records.join("\n"));
}

#[test]
fn jetbrains_gets_a_whole_bundle_and_a_template_that_starts_the_server() {
    let files = burin_grammars::jetbrains::generate(&MANIFEST).unwrap();
    let template = read(&files, "lsp4ij/template.json");
    assert_eq!(template["programArgs"]["default"], "burin lsp");
    assert_eq!(find(&template["fileTypeMappings"], "languageId", "bpl")["fileType"]["patterns"], json!(["*.bpl"]));

    let contributed = &read(&files, "textmate/package.json")["contributes"];
    let linked = |path: &Value| read(&files, &path.as_str().unwrap().replace("./", "textmate/"));
    let (language, grammar) =
        (find(&contributed["languages"], "id", "bpl"), find(&contributed["grammars"], "language", "bpl"));
    assert_eq!(language["extensions"], json!([".bpl"]));
    assert_eq!(linked(&language["configuration"])["comments"]["lineComment"], "⍝");
    assert_eq!(linked(&grammar["path"])["scopeName"], grammar["scopeName"]);
}
