//! The code that reads a file of data.

use std::path::Path;

use burin_syntax_bpl::is_name;

/// It names the data after the file, and then shows it.
pub fn code_to_read(file: &Path) -> Option<String> {
    let reader = match &*file.extension()?.to_str()?.to_lowercase() {
        "csv" => "•csv",
        "tsv" => "[\"separator\":(•ucs 9)] •csv",
        "json" => "•json",
        _ => return None,
    };
    let stem = file.file_stem()?.to_str()?;
    let name = stem.split(|it: char| !it.is_alphabetic()).find(|word| is_name(word)).unwrap_or("data");
    Some(format!("{name}←{reader} •nget \"{}\"\n{name}", file.to_str()?.replace('"', "\"\"")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_file_name_gives_a_name_and_stays_a_string() {
        let code = |file| code_to_read(Path::new(file));
        assert_eq!(code("./2024 sales-q1.CSV").unwrap(), "sales←•csv •nget \"./2024 sales-q1.CSV\"\nsales");
        assert_eq!(code("/1\"⋄2.json").unwrap(), "data←•json •nget \"/1\"\"⋄2.json\"\ndata");
        assert_eq!(code("notes.txt"), None);
    }
}
