//! Nothing is lost when a file is written, copied or removed.

use std::fs;
use std::path::Path;

use burin_array::{Context, Value};
use burin_eval_core::{Capture, ErrorKind, Result};
use burin_system::files::{Changed, Files};
use tempfile::TempDir;

use crate::record;

fn within(folder: &Path, cx: &Context, f: impl FnOnce(&Files) -> Result<Changed>) -> Result<(), ErrorKind> {
    f(&Files { cx, resolve: &|path| folder.join(path) }).map(drop).map_err(|why| why.kind.clone())
}

fn overwrite(folder: &Path, cx: &Context, path: &str, data: Value) -> Result<(), ErrorKind> {
    let options = record([("path", path.into()), ("overwrite", Value::Bool(true))]);
    within(folder, cx, |files| files.put(&options, &data, &mut Capture::default()))
}

fn folder_with_old() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("old"), "precious").unwrap();
    folder
}

fn assert_untouched(folder: &Path) {
    assert_eq!(fs::read_to_string(folder.join("old")).unwrap(), "precious");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1, "a draft was left behind");
}

#[test]
fn a_failed_or_interrupted_write_leaves_the_old_file_whole() {
    let (folder, cx) = (folder_with_old(), Context::default());
    assert_eq!(overwrite(folder.path(), &cx, "old", Value::int(256)), Err(ErrorKind::Domain));
    cx.interrupt.raise();
    assert_eq!(overwrite(folder.path(), &cx, "old", "new".into()), Err(ErrorKind::Interrupt));
    assert_untouched(folder.path());
}

#[test]
fn a_file_copied_onto_itself_stays_whole() {
    let (folder, old) = (folder_with_old(), Value::from("old"));
    assert_eq!(within(folder.path(), &Context::default(), |files| files.copy(&old, &old)), Ok(()));
    assert_untouched(folder.path());
}

#[cfg(unix)]
#[test]
fn overwriting_follows_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder_with_old();
    let [old, link] = ["old", "link"].map(|name| folder.path().join(name));
    fs::set_permissions(&old, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("old", &link).unwrap();
    assert_eq!(overwrite(folder.path(), &Context::default(), "link", "new".into()), Ok(()));
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&old).unwrap(), "new");
    assert_eq!(fs::metadata(&old).unwrap().permissions().mode() & 0o777, 0o640);
}

#[cfg(unix)]
#[test]
fn links_in_a_directory_are_copied_and_removed_as_links() {
    let (outside, folder, cx) = (folder_with_old(), TempDir::new().unwrap(), Context::default());
    fs::create_dir(folder.path().join("a")).unwrap();
    std::os::unix::fs::symlink(outside.path(), folder.path().join("a/link")).unwrap();
    assert_eq!(within(folder.path(), &cx, |files| files.copy(&"b".into(), &"a".into())), Ok(()));
    assert!(folder.path().join("b/link").is_symlink());
    let recurse = record([("recurse", Value::Bool(true))]);
    assert_eq!(within(folder.path(), &cx, |files| files.remove(Some(&recurse), &"b".into())), Ok(()));
    assert_untouched(outside.path());
}
