//! Tables that describe files: `•metadata` and `•readdir`.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use burin_array::{Array, Layout, Value};
use burin_eval_core::{Result, bail, error};
use globset::{GlobBuilder, GlobMatcher};
use walkdir::WalkDir;

use super::{Files, at, unwalkable};
use crate::nested::each_text;
use crate::{Options, imported, records, text};

impl Files<'_> {
    /// `•metadata`
    pub fn metadata(&self, y: &Value) -> Result<Value> {
        let paths = text::all(y, "each path")?.into_iter().map(|path| ((self.resolve)(&path), path.into()));
        self.table(paths.collect())
    }

    /// `•readdir`
    pub fn list(&self, x: Option<&Value>, y: &Value) -> Result<Value> {
        let options = Options::read("•readdir", x, &["glob", "recurse"], Some("glob"))?;
        let glob = options.text("glob")?.map(|pattern| glob(&pattern)).transpose()?;
        let depth = if options.flag("recurse")? == Some(true) { usize::MAX } else { 1 };
        each_text(self.cx, y, "each path", &mut |written| {
            let root = (self.resolve)(written);
            if !fs::metadata(&root).map_err(at(&root))?.is_dir() {
                bail!(Io, "{} isn't a directory", root.display());
            }
            let mut entries = Vec::new();
            for entry in WalkDir::new(&root).min_depth(1).max_depth(depth) {
                self.cx.interrupt.check()?;
                let path = entry.map_err(|why| unwalkable(why, &root))?.into_path();
                let within = path.strip_prefix(&root).unwrap_or(&path);
                if glob.as_ref().is_none_or(|glob| glob.is_match(within)) {
                    entries.push((path.clone(), Path::new(written).join(within)));
                }
            }
            entries.sort();
            self.table(entries)
        })
    }

    /// A row for each entry, given where it is and the path that the program knows it by.
    fn table(&self, entries: Vec<(PathBuf, PathBuf)>) -> Result<Value> {
        let samples = describe(Path::new(""), Path::new(""));
        let mut columns = vec![Vec::new(); samples.len()];
        for (path, written) in &entries {
            self.cx.interrupt.check()?;
            columns.iter_mut().zip(describe(path, written)).for_each(|(column, (_, cell))| column.push(cell));
        }
        let frame = Layout::vector(entries.len());
        let fields = samples
            .into_iter()
            .zip(columns)
            .map(|((name, sample), cells)| Ok((name, records::results(&frame, cells, sample)?)));
        Array::record(fields.collect::<Result<Vec<_>>>()?).map(Value::from)
    }
}

fn glob(pattern: &str) -> Result<GlobMatcher> {
    let built = GlobBuilder::new(pattern).literal_separator(true).build();
    Ok(built
        .map_err(|why| error!(Domain, "the glob {} is invalid: {}", text::quoted(pattern), why.kind()))?
        .compile_matcher())
}

fn describe(path: &Path, written: &Path) -> Vec<(&'static str, Value)> {
    let own = fs::symlink_metadata(path).ok();
    let kind = match &own {
        None => "none",
        Some(own) if own.is_symlink() => "symlink",
        Some(own) if own.is_dir() => "dir",
        Some(own) if own.is_file() => "file",
        Some(_) => "other",
    };
    let metadata = fs::metadata(path).ok().or(own);
    let metadata = metadata.as_ref();
    let moment = |read: fn(&Metadata) -> io::Result<SystemTime>| {
        imported::float(match metadata.and_then(|it| read(it).ok()).map(|time| time.duration_since(UNIX_EPOCH)) {
            Some(Ok(after)) => after.as_secs_f64(),
            Some(Err(before)) => -before.duration().as_secs_f64(),
            None => f64::NAN,
        })
    };
    let name = written.file_name().unwrap_or_default().to_string_lossy();
    let mut row = vec![
        ("path", (*written.to_string_lossy()).into()),
        ("name", (*name).into()),
        ("kind", kind.into()),
        ("target", (*fs::read_link(path).unwrap_or_default().to_string_lossy()).into()),
        ("len", Value::int(metadata.map_or(0, Metadata::len) as i64)),
        ("modified", moment(Metadata::modified)),
        ("accessed", moment(Metadata::accessed)),
        ("created", moment(Metadata::created)),
        ("readonly", Value::Bool(metadata.is_some_and(|it| it.permissions().readonly()))),
        ("hidden", Value::Bool(name.starts_with('.'))),
    ];
    row.extend(access(path, metadata));
    row
}

#[cfg(unix)]
fn access(path: &Path, metadata: Option<&Metadata>) -> [(&'static str, Value); 6] {
    use std::os::unix::fs::MetadataExt;

    use nix::unistd::{AccessFlags, User};

    let may = |flags| Value::Bool(nix::unistd::access(path, flags).is_ok());
    let owner = metadata.and_then(|it| User::from_uid(it.uid().into()).ok()?);
    [
        ("readable", may(AccessFlags::R_OK)),
        ("writable", may(AccessFlags::W_OK)),
        ("executable", may(AccessFlags::X_OK)),
        ("uid", Value::int(metadata.map_or(0, Metadata::uid).into())),
        ("mode", Value::int(metadata.map_or(0, Metadata::mode).into())),
        ("owner", owner.as_ref().map_or("", |user| &user.name).into()),
    ]
}

#[cfg(not(unix))]
fn access(path: &Path, metadata: Option<&Metadata>) -> [(&'static str, Value); 3] {
    let is_program = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe"));
    [
        ("readable", Value::Bool(metadata.is_some())),
        ("writable", Value::Bool(metadata.is_some_and(|it| !it.permissions().readonly()))),
        ("executable", Value::Bool(metadata.is_some_and(|it| it.is_dir() || is_program))),
    ]
}
