//! Lists the files under `lessons`, so that they are built into the binaries.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=lessons");
    let mut table = String::from("&[");
    for folder in entries(&Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("lessons"))? {
        for path in entries(&folder)? {
            let [language, name] = [&folder, &path].map(|it| it.file_name().unwrap_or_default());
            write!(table, "BuiltIn {{ language: {language:?}, name: {name:?}, text: include_str!({path:?}) }},")?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), table + "]")?)
}

/// In order of name, without hidden files.
fn entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.retain(|path| path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    Ok(paths)
}
