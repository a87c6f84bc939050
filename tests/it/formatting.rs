//! `burin fmt`, on real files.

use std::fs;

use tempfile::TempDir;

use crate::support::{Ended, burin, finish, root};

const UNTIDY: &str = "f←{\r\n⍵  +  1 \r\n}";
const TIDY: &str = "f←{\r\n  ⍵ + 1\r\n}\r\n";

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn fmt(folder: &TempDir, args: &[&str]) -> Ended {
    finish(&mut burin(folder.path(), &[&["fmt"], args].concat()), UNTIDY.as_bytes())
}

fn read(folder: &TempDir, name: &str) -> String {
    String::from_utf8_lossy(&fs::read(folder.path().join(name)).unwrap()).into()
}

#[test]
fn a_folder_is_checked_and_then_formatted_in_place() {
    let names = ["src/a.bpl", "src/notes.txt", "src/.hidden/b.bpl", "script"];
    let folder = folder(&names.map(|name| (name, UNTIDY.as_bytes())));
    let checked = fmt(&folder, &["--check", "src", "script"]);
    assert_eq!((checked.status, &*checked.stdout.replace('\\', "/")), (1, "src/a.bpl\nscript\n"));
    assert_eq!(read(&folder, "script"), UNTIDY);
    assert_eq!(fmt(&folder, &["src", "script"]), Ended { status: 0, stdout: String::new(), stderr: String::new() });
    assert_eq!(names.map(|name| read(&folder, name)), [TIDY, UNTIDY, UNTIDY, TIDY]);
    assert_eq!(fmt(&folder, &["--check", "src", "script"]).status, 0);
}

#[test]
fn each_file_is_formatted_in_its_own_language_and_respelled_on_request() {
    let folder = folder(&[("a.bpl", UNTIDY.as_bytes()), ("b.bee", b"set OK:=1<=2;")]);
    assert_eq!(fmt(&folder, &["--glyphs", "."]).status, 0);
    assert_eq!([read(&folder, "a.bpl"), read(&folder, "b.bee")], [TIDY, "set OK := 1 ≤ 2;\n"]);
    assert_eq!(fmt(&folder, &["--check", "--ascii", "b.bee"]).status, 1);
    assert_eq!(fmt(&folder, &["--ascii", "b.bee"]).status, 0);
    assert_eq!(read(&folder, "b.bee"), "set OK := 1 <= 2;\n");
}

#[test]
fn standard_input_goes_to_standard_output() {
    let folder = folder(&[]);
    assert_eq!(fmt(&folder, &["-"]), Ended { status: 0, stdout: TIDY.into(), stderr: String::new() });
    assert_eq!(fmt(&folder, &["--check", "-"]), Ended { status: 1, stdout: "<stdin>\n".into(), stderr: String::new() });
    assert_eq!(fmt(&folder, &[]).status, 2);
}

#[test]
fn a_file_that_cannot_be_formatted_is_left_alone_and_the_rest_are_done() {
    let untidy = UNTIDY.as_bytes();
    let folder = folder(&[("a.bpl", b"1\n  (2"), ("b.bpl", b" \xff"), ("c.bpl", untidy), ("d.bpl", untidy)]);
    let mut permissions = fs::metadata(folder.path().join("c.bpl")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path().join("c.bpl"), permissions).unwrap();
    let Ended { status, stderr, .. } = fmt(&folder, &["absent.bpl", "."]);
    assert_eq!(status, 1);
    for reason in ["absent.bpl can't be read", "is never closed", "a.bpl:2:3", "isn't UTF-8", "it is read-only"] {
        assert!(stderr.contains(reason), "{stderr}");
    }
    assert_eq!(
        ["a.bpl", "b.bpl", "c.bpl", "d.bpl"].map(|it| read(&folder, it)),
        ["1\n  (2", " \u{fffd}", UNTIDY, TIDY]
    );
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder(&[("real.bpl", UNTIDY.as_bytes())]);
    let [real, link] = ["real.bpl", "link.bpl"].map(|name| folder.path().join(name));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o751)).unwrap();
    symlink(&real, &link).unwrap();
    assert_eq!(fmt(&folder, &["link.bpl"]).status, 0);
    assert!(link.is_symlink() && read(&folder, "real.bpl") == TIDY);
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o751);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_loses_nothing() {
    let text = "1  2\n".repeat(2000);
    let folder = folder(&[("a.bpl", text.as_bytes())]);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" fmt a.bpl", env!("CARGO_BIN_EXE_burin")]);
    let ended = shell.current_dir(folder.path()).output().unwrap();
    assert!(String::from_utf8_lossy(&ended.stderr).contains("a.bpl can't be written, so it is unchanged"));
    assert_eq!((ended.status.code(), read(&folder, "a.bpl")), (Some(1), text));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_examples_are_formatted() {
    let ended = finish(&mut burin(root(), &["fmt", "--check", "examples"]), b"");
    assert_eq!(ended, Ended { status: 0, stdout: String::new(), stderr: String::new() });
}
