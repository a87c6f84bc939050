//! For JetBrains's editors: the TextMate bundle, and a template that has the LSP4IJ plugin start the server.

use burin_glyphs::{File, Manifest};
use serde_json::json;

use crate::{json_file, textmate};

pub fn generate(manifest: &Manifest) -> Result<Vec<File>, String> {
    // Patterns, since registering a file type would turn off the TextMate highlighting.
    let mappings = manifest
        .languages
        .iter()
        .map(|it| json!({ "fileType": { "patterns": [format!("*.{}", it.extension)] }, "languageId": it.name }));
    let template = json!({
        "id": "burin",
        "name": "Burin",
        "programArgs": { "default": "burin lsp" },
        "fileTypeMappings": Vec::from_iter(mappings),
    });
    let bundle =
        textmate::bundle(manifest)?.into_iter().map(|it| File::new(format!("textmate/{}", it.path), it.contents));
    let others =
        [json_file("lsp4ij/template.json", &template), File::new("README.md", include_str!("../install/jetbrains.md"))];
    Ok(bundle.chain(others).collect())
}
