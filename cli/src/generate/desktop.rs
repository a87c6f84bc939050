//! What a Linux desktop needs to list the notebook, and to open programs with it.

use burin_glyphs::{File, Language, Manifest};

pub const PROGRAM: &str = "burin-notebook";

const README: &str = "\
# Burin's desktop entry

`burin install desktop` puts these folders in `~/.local/share`. A package puts them in `/usr/share`.
";

pub fn generate(manifest: &Manifest) -> Vec<File> {
    files(manifest, PROGRAM).into_iter().chain([File::new(super::README, README)]).collect()
}

/// Their paths are relative to a folder of shared data. `program` starts the notebook.
pub fn files(manifest: &Manifest, program: &str) -> Vec<File> {
    let types: String = manifest.languages.iter().map(|it| format!("text/x-{};", it.name)).collect();
    let entry = format!(
        "[Desktop Entry]\nType=Application\nName=Burin\nGenericName=Notebook\nComment=Explore data with arrays and glyphs\n\
         Exec={} %f\nIcon=burin\nCategories=Development;IDE;\nMimeType={types}\nStartupWMClass={PROGRAM}\n",
        quoted(program)
    );
    let declare = |Language { name, title, extension, .. }: &Language| {
        format!(
            "  <mime-type type=\"text/x-{name}\">\n    <comment>{title} program</comment>\n    \
             <sub-class-of type=\"text/plain\"/>\n    <glob pattern=\"*.{extension}\"/>\n  </mime-type>\n"
        )
    };
    let declared: String = manifest.languages.iter().map(|it| declare(it)).collect();
    let types = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <mime-info xmlns=\"http://www.freedesktop.org/standards/shared-mime-info\">\n{declared}</mime-info>\n"
    );
    vec![
        File::new(format!("applications/{PROGRAM}.desktop"), entry),
        File::new("icons/hicolor/scalable/apps/burin.svg", include_str!("../../../desktop/icon.svg")),
        File::new("mime/packages/burin.xml", types),
    ]
}

/// A path as one word of `Exec`, where a backslash is read twice: once as in any value, and once inside the quotes.
fn quoted(program: &str) -> String {
    if program.chars().all(|it| it.is_alphanumeric() || "/._-".contains(it)) {
        return program.into();
    }
    let escaped = program.chars().map(|it| match it {
        '\\' => r"\\\\".into(),
        '"' | '`' | '$' => format!(r"\\{it}"),
        '%' => "%%".into(),
        '\n' => r"\n".into(),
        other => other.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_stays_one_word() {
        assert_eq!(super::quoted("/opt/a-1/b"), "/opt/a-1/b");
        assert_eq!(super::quoted("/my $x/100%\n"), r#""/my \\$x/100%%\n""#);
    }
}
