//! The user's settings file.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// What the settings file can change.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// The key that starts a glyph's name.
    pub prefix: char,
}

impl Default for Settings {
    fn default() -> Self {
        Self { prefix: '`' }
    }
}

impl Settings {
    /// Reads the user's file, if there is one. An error names the file, and callers show it and use the defaults.
    pub fn load() -> Result<Self, String> {
        Self::path().map_or_else(|| Ok(Self::default()), |path| Self::read(&path))
    }

    /// `burin/settings.toml`, in the platform's folder for configuration.
    fn path() -> Option<PathBuf> {
        Some(dirs::config_dir()?.join("burin").join("settings.toml"))
    }

    fn read(path: &Path) -> Result<Self, String> {
        let settings = match fs::read_to_string(path) {
            Ok(text) => Self::parse(&text),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(error.to_string()),
        };
        settings.map_err(|message| format!("{}: {message}", path.display()))
    }

    fn parse(text: &str) -> Result<Self, String> {
        let mut table: toml::Table = text.parse().map_err(|error: toml::de::Error| error.to_string())?;
        let mut settings = Self::default();
        if let Some(value) = table.remove("prefix") {
            let prefix = value.as_str().and_then(|text| text.parse::<char>().ok());
            settings.prefix = prefix
                .filter(|it| !it.is_ascii_alphanumeric() && !it.is_whitespace() && !it.is_control())
                .ok_or_else(|| format!("`prefix` must be one symbol in quotes, such as \"§\", but it is {value}"))?;
        }
        match table.keys().next() {
            Some(key) => Err(format!("there is no setting called `{key}`; the only one is `prefix`")),
            None => Ok(settings),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_file_gives_the_defaults_and_a_bad_one_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        assert_eq!(Settings::read(&path), Ok(Settings::default()));
        fs::write(&path, "prefix = '§'").unwrap();
        assert_eq!(Settings::read(&path), Ok(Settings { prefix: '§' }));
        fs::write(&path, "prefix = ").unwrap();
        assert!(Settings::read(&path).unwrap_err().starts_with(path.to_str().unwrap()));
    }

    #[test]
    fn mistakes_are_explained() {
        for value in ["\"ab\"", "\"a\"", "\" \"", "\"\"", "3"] {
            let expected = format!("`prefix` must be one symbol in quotes, such as \"§\", but it is {value}");
            assert_eq!(Settings::parse(&format!("prefix = {value}")), Err(expected));
        }
        assert!(Settings::parse("prefx = '§'").unwrap_err().contains("no setting called `prefx`"));
    }
}
