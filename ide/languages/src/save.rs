//! Writing a user's file so that a failure at any point leaves the old one whole.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::path::Path;

use tempfile::Builder;

/// Writes a new file beside the old one, if there is one, and then renames it.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link, and the file that it names is replaced.
    let (path, old) = match fs::canonicalize(path) {
        Ok(path) => writable(&path).map(|old| (path, Some(old)))?,
        Err(fault) if fault.kind() == io::ErrorKind::NotFound => (std::path::absolute(path)?, None),
        Err(fault) => return Err(fault),
    };
    // Unlike a temporary file, this has the permissions of any other new file.
    let mut new = Builder::new().make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?;
    if let Some(old) = old {
        // Only some users may give a file away, and the others own the result as they would after most editors.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

fn writable(path: &Path) -> io::Result<Metadata> {
    let old = fs::metadata(path)?;
    if !old.is_file() || old.permissions().readonly() {
        return Err(io::Error::other(if old.is_file() { "it is read-only" } else { "it isn't an ordinary file" }));
    }
    // A rename needs only the folder's permission, so this asks for the file's own.
    File::options().write(true).open(path)?;
    Ok(old)
}
