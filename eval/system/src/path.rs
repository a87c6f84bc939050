//! `•path`: the parts of a path. Nothing here reads the disk.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use burin_array::{Value, limits};
use burin_eval_core::{Result, error};

use crate::records::{self, case};
use crate::{Options, text};

const PARTS: [&str; 4] = ["parent", "stem", "extension", "name"];

pub fn split(x: Option<&Value>, y: &Value) -> Result<Value> {
    let absolute = Options::read("•path", x, &["absolute"], None)?.flag("absolute")?.unwrap_or(false);
    let paths = limits::try_collect(text::all(y, "each path")?.into_iter().map(|path| {
        match absolute {
            true => std::path::absolute(&path)
                .map_err(|why| error!(Domain, "{} has no absolute form: {why}", text::quoted(&path))),
            false => Ok(PathBuf::from(path)),
        }
    }))?;
    let column = |part: fn(&Path) -> Option<&OsStr>| {
        let parts = paths.iter().map(|path| text::value(&part(path).unwrap_or_default().to_string_lossy()));
        records::results(&records::frame(y), limits::try_collect(parts)?, "".into())
    };
    records::record([
        ("parent", column(|path| path.parent().map(Path::as_os_str))?),
        ("stem", column(Path::file_stem)?),
        ("extension", column(Path::extension)?),
        ("name", column(Path::file_name)?),
    ])
}

pub fn join(y: &Value) -> Result<Value> {
    let given = Options::read("•path⁻¹", Some(y), &PARTS, None)?;
    let parts = ["parent", "stem", "extension"].map(|name| given.get(name).cloned().unwrap_or_else(|| "".into()));
    let frame = records::common_frame(parts.iter(), "the parts of the paths")?;
    let paths = (0..frame.count()).map(|at| {
        let [parent, stem, extension] = parts.each_ref().map(|part| case(part, at).text("each part of a path"));
        let (mut path, mut name, extension) = (PathBuf::from(parent?), stem?, extension?);
        if !extension.is_empty() {
            name = format!("{name}.{extension}");
        }
        if !name.is_empty() {
            path.push(name);
        }
        text::value(&path.to_string_lossy())
    });
    records::results(&frame, limits::try_collect(paths)?, "".into())
}
