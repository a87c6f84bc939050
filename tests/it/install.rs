//! `burin install`, into a home folder of its own.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::support::{Ended, burin, finish};

fn install(home: &TempDir, args: &[&str]) -> Ended {
    finish(burin(home.path(), &[&["install"], args].concat()).env_clear().env("HOME", home.path()), b"")
}

fn paths(ended: &Ended, verb: &str) -> Vec<PathBuf> {
    ended.stdout.lines().filter_map(|line| line.strip_prefix(verb)).map(PathBuf::from).collect()
}

#[test]
fn each_part_says_what_it_writes_and_can_be_removed() {
    for part in ["font", "keyboard", "desktop", "jupyter"] {
        let home = TempDir::new().unwrap();
        let planned = paths(&install(&home, &[part, "--dry-run"]), "Would write ");
        assert!(!planned.is_empty() && fs::read_dir(home.path()).unwrap().next().is_none(), "{part}");
        for _ in 0..2 {
            assert_eq!(paths(&install(&home, &[part]), "Wrote "), planned);
        }
        assert_eq!(paths(&install(&home, &[part, "--remove", "--dry-run"]), "Would remove "), planned);
        assert!(planned.iter().all(|path| path.starts_with(home.path()) && path.is_file()), "{part}");
        assert_eq!(paths(&install(&home, &[part, "--remove"]), "Removed "), planned);
        assert!(!planned.iter().any(|path| path.exists()), "{part}");
    }
}

#[test]
fn a_file_of_the_users_own_is_neither_replaced_nor_removed() {
    let home = TempDir::new().unwrap();
    let edited = paths(&install(&home, &["keyboard"]), "Wrote ").remove(0);
    fs::write(&edited, "mine").unwrap();
    let again = install(&home, &["keyboard"]);
    assert!(again.status == 1 && again.stderr.contains("isn't as Burin wrote it"), "{again:?}");
    assert!(install(&home, &["keyboard", "--remove"]).stderr.contains("so it stays"));
    assert_eq!(fs::read_to_string(edited).unwrap(), "mine");
}

#[test]
fn what_an_earlier_release_wrote_is_replaced() {
    let home = TempDir::new().unwrap();
    let file = paths(&install(&home, &["desktop"]), "Wrote ").remove(0);
    fs::write(&file, "").unwrap();
    let of_nothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    let receipt = format!(r#"{{"format":1,"files":{{"{}":"{of_nothing}"}}}}"#, file.display());
    fs::write(home.path().join(".local/share/burin/installed.json"), receipt).unwrap();
    assert_eq!(install(&home, &["desktop"]).status, 0);
    assert!(fs::read_to_string(file).unwrap().starts_with("[Desktop Entry]"));
}
