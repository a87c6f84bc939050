//! Reading, writing, moving and removing files.
//!
//! A file is always written beside its destination and then renamed, so a failure or an interrupt leaves the old one
//! whole.

mod listing;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use burin_array::{Context, Value, limits};
use burin_eval_core::{Error, Host, Output, OutputKind, Result, bail, error};
use walkdir::WalkDir;

use crate::nested::each_text;
use crate::{Options, bytes, text};

/// The path that stands for standard input or output.
const STANDARD: &str = "-";

/// The files that a session can reach.
pub struct Files<'a> {
    pub cx: &'a Context,
    /// Where a path that the program wrote leads.
    pub resolve: &'a dyn Fn(&str) -> PathBuf,
}

/// The result of a call that changes files. A path that the call invented is worth showing, and the rest aren't.
pub struct Changed {
    pub value: Value,
    pub invented: bool,
}

impl Files<'_> {
    /// `•nget`
    pub fn get(&self, x: Option<&Value>, y: &Value, host: &mut dyn Host) -> Result<Value> {
        let options = Options::read("•nget", x, &["binary", "encoding"], None)?;
        let binary = options.flag("binary")?.unwrap_or(false);
        if has_encoding(&options)? && binary {
            bail!(Domain, "bytes have no encoding: give only one of the options \"binary\" and \"encoding\"");
        }
        each_text(self.cx, y, "each path", &mut |path| {
            let content = if path == STANDARD { host.read_to_end()?.into_bytes() } else { self.read(path)? };
            if binary { Ok(bytes::value(content)) } else { bytes::text(&content, path) }
        })
    }

    pub(crate) fn read(&self, path: &str) -> Result<Vec<u8>> {
        let (path, cx) = ((self.resolve)(path), self.cx.clone());
        let is_file = path.is_file();
        let read = move || bytes::read(&cx, &mut File::open(&path).map_err(at(&path))?, limits::MAX_ITEMS, &at(&path));
        // A pipe or a terminal can keep a reader waiting for ever.
        if is_file { read() } else { crate::background::run(self.cx, read) }
    }

    /// `•nput`
    pub fn put(&self, x: &Value, y: &Value, host: &mut dyn Host) -> Result<Changed> {
        let known = ["path", "overwrite", "encoding", "unique", "prefix"];
        let options = Options::read("•nput", Some(x), &known, Some("path"))?;
        let Some(path) = options.text("path")? else { bail!(Domain, "•nput needs the option \"path\"") };
        has_encoding(&options)?;
        let (overwrite, content) = (options.flag("overwrite")?.unwrap_or(false), bytes::of(y)?);
        let count = Changed { value: Value::count(content.len()), invented: false };
        if let Some(prefix) = unique_prefix(&options)? {
            let directory = (self.resolve)(&path);
            let draft = self.draft(&directory, &prefix, &mut &content[..], &directory)?;
            let (_, kept) = draft.keep().map_err(|why| at(&directory)(why.error))?;
            return Ok(invented(&directory, &kept));
        }
        if path == STANDARD {
            let text = String::from_utf8(content).map_err(|_| error!(Domain, "standard output takes only UTF-8"))?;
            host.emit(Output::text(OutputKind::Text, text))?;
        } else {
            self.write(&(self.resolve)(&path), &mut &content[..], overwrite, None)?;
        }
        Ok(count)
    }

    /// Writes a whole file or none of it. It gets `permissions`, or else keeps those of the file that it replaces.
    fn write(
        &self,
        path: &Path,
        content: &mut dyn Read,
        overwrite: bool,
        permissions: Option<fs::Permissions>,
    ) -> Result<()> {
        let old = fs::metadata(path).ok();
        if old.is_some() && !overwrite {
            return Err(error!(Io, "{} exists already", path.display())
                .with_hint(format!("[\"path\":{:?} \"overwrite\":$t] replaces it", path.display())));
        }
        if let Some(old) = &old {
            // Renaming would get round the old file's own permissions, and would replace a device or a pipe.
            let mut file = File::options().write(true).open(path).map_err(at(path))?;
            if !old.is_file() {
                return self.pour(content, &mut file, path);
            }
        }
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let draft = self.draft(target.parent().unwrap_or(&target), ".tmp", content, path)?;
        if let Some(permissions) = permissions.or(old.as_ref().map(fs::Metadata::permissions)) {
            draft.as_file().set_permissions(permissions).map_err(at(path))?;
        }
        if old.is_some() {
            draft.as_file().sync_data().map_err(at(path))?;
        }
        let placed = if overwrite { draft.persist(&target) } else { draft.persist_noclobber(&target) };
        placed.map(drop).map_err(|why| at(path)(why.error))
    }

    /// A new file with a unique name, which is removed unless it is kept. Errors name `blamed`.
    fn draft(
        &self,
        directory: &Path,
        prefix: &str,
        content: &mut dyn Read,
        blamed: &Path,
    ) -> Result<tempfile::NamedTempFile> {
        let made = tempfile::Builder::new().prefix(prefix).make_in(directory, |path| File::create_new(path));
        let mut draft = made.map_err(at(blamed))?;
        self.pour(content, draft.as_file_mut(), blamed)?;
        Ok(draft)
    }

    fn pour(&self, content: &mut dyn Read, file: &mut dyn Write, path: &Path) -> Result<()> {
        loop {
            self.cx.interrupt.check()?;
            if io::copy(&mut content.take(bytes::CHUNK as u64), file).map_err(at(path))? == 0 {
                return Ok(());
            }
        }
    }

    /// `•mkdir`
    pub fn make_directory(&self, x: Option<&Value>, y: &Value) -> Result<Changed> {
        let prefix = unique_prefix(&Options::read("•mkdir", x, &["unique", "prefix"], None)?)?;
        let value = each_text(self.cx, y, "each path", &mut |written| {
            let path = (self.resolve)(written);
            if written.is_empty() {
                bail!(Io, "the path of a new directory can't be empty");
            }
            fs::create_dir_all(&path).map_err(at(&path))?;
            let Some(prefix) = &prefix else { return Ok(written.into()) };
            let made = tempfile::Builder::new().prefix(prefix).tempdir_in(&path).map_err(at(&path))?;
            Ok(invented(&path, &made.keep()).value)
        })?;
        Ok(Changed { value, invented: prefix.is_some() })
    }

    /// `•remove`
    pub fn remove(&self, x: Option<&Value>, y: &Value) -> Result<Changed> {
        let recurse = Options::read("•remove", x, &["recurse"], None)?.flag("recurse")?.unwrap_or(false);
        let value = each_text(self.cx, y, "each path", &mut |written| {
            let path = (self.resolve)(written);
            let removed = match fs::symlink_metadata(&path).map_err(at(&path))?.is_dir() {
                true if recurse => fs::remove_dir_all(&path),
                true => fs::remove_dir(&path),
                false => fs::remove_file(&path),
            };
            removed.map_err(|why| match why.kind() {
                io::ErrorKind::DirectoryNotEmpty => {
                    at(&path)(why).with_hint("[\"recurse\":$t] removes all that it holds")
                }
                _ => at(&path)(why),
            })?;
            Ok(written.into())
        })?;
        Ok(Changed { value, invented: false })
    }

    /// `•rename`
    pub fn rename(&self, x: &Value, y: &Value) -> Result<Changed> {
        let (from, to) = self.ends(x, y)?;
        fs::rename(&from, &to).map_err(at(&to))?;
        Ok(Changed { value: x.clone(), invented: false })
    }

    /// `•copy`
    pub fn copy(&self, x: &Value, y: &Value) -> Result<Changed> {
        let (from, to) = self.ends(x, y)?;
        if from.is_dir() {
            self.copy_directory(&from, &to)?;
        } else {
            self.copy_file(&from, &to)?;
        }
        Ok(Changed { value: x.clone(), invented: false })
    }

    /// The source, which exists, and the destination.
    fn ends(&self, x: &Value, y: &Value) -> Result<(PathBuf, PathBuf)> {
        let (from, to) = ((self.resolve)(&y.text("the source")?), (self.resolve)(&x.text("the destination")?));
        fs::symlink_metadata(&from).map_err(at(&from))?;
        Ok((from, to))
    }

    fn copy_file(&self, from: &Path, to: &Path) -> Result<()> {
        let metadata = fs::metadata(from).map_err(at(from))?;
        if !metadata.is_file() {
            bail!(Io, "{} can't be copied: it isn't a file or a directory", from.display());
        }
        self.write(to, &mut File::open(from).map_err(at(from))?, true, Some(metadata.permissions()))
    }

    fn copy_directory(&self, from: &Path, to: &Path) -> Result<()> {
        let absolute = std::path::absolute(to).map_err(at(to))?;
        let existing = absolute.ancestors().find_map(|path| path.canonicalize().ok());
        let source = from.canonicalize().map_err(at(from))?;
        if existing.is_some_and(|existing| existing.starts_with(&source)) {
            bail!(Io, "{} can't be copied into itself", from.display());
        }
        for entry in WalkDir::new(&source) {
            let entry = entry.map_err(|why| unwalkable(why, from))?;
            let target = to.join(entry.path().strip_prefix(&source).unwrap_or(entry.path()));
            if entry.file_type().is_symlink() {
                copy_link(entry.path(), &target).map_err(at(&target))?;
            } else if !entry.file_type().is_dir() {
                self.copy_file(entry.path(), &target)?;
            } else if !target.is_dir() {
                fs::create_dir(&target).map_err(at(&target))?;
            }
        }
        Ok(())
    }
}

#[cfg(unix)]
fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    if to.is_symlink() {
        fs::remove_file(to)?;
    }
    std::os::unix::fs::symlink(fs::read_link(from)?, to)
}

#[cfg(not(unix))]
fn copy_link(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to).map(drop)
}

/// Whether the option `encoding` is given. It can only be UTF-8.
fn has_encoding(options: &Options) -> Result<bool> {
    Ok(options.choice("encoding", &[("UTF-8", ())])?.is_some())
}

/// How a unique name should start, if one is wanted.
fn unique_prefix(options: &Options) -> Result<Option<String>> {
    match (options.flag("unique")?.unwrap_or(false), options.text("prefix")?) {
        (false, Some(_)) => bail!(Domain, "the option \"prefix\" needs [\"unique\":$t]"),
        (_, Some(prefix)) if prefix.contains(std::path::is_separator) => {
            bail!(Domain, "the option \"prefix\" must be the start of a name, not the path {}", text::quoted(&prefix))
        }
        (unique, prefix) => Ok(unique.then(|| prefix.unwrap_or("tmp".into()))),
    }
}

/// The path of a new entry, starting as the directory's own path does.
fn invented(directory: &Path, made: &Path) -> Changed {
    let path = directory.join(made.file_name().unwrap_or_default());
    Changed { value: (*path.to_string_lossy()).into(), invented: true }
}

/// Makes the IO error for a failure at this path.
fn at(path: &Path) -> impl Fn(io::Error) -> Error {
    move |why| {
        let reason = why.to_string();
        error!(Io, "{}: {}", path.display(), reason.split(" (os error").next().unwrap_or(&reason))
    }
}

fn unwalkable(why: walkdir::Error, root: &Path) -> Error {
    let path = why.path().unwrap_or(root).to_owned();
    at(&path)(why.into_io_error().unwrap_or_else(|| io::ErrorKind::Other.into()))
}
