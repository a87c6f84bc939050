//! `burin install`: puts one part's files in the user's own folders, or takes them out.
//!
//! A receipt holds a hash of each file that was written. Only a file that still has that hash is replaced or removed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use burin_cells::export::ipynb;
use burin_glyphs::{File, MANIFEST};
use clap::ValueEnum;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::console;
use crate::generate::desktop;

const RECEIPT_FORMAT: u64 = 1;

#[derive(clap::Args)]
pub struct Arguments {
    part: Part,
    /// Say what would be done, and do nothing
    #[arg(long)]
    dry_run: bool,
    /// Take out what was installed
    #[arg(long)]
    remove: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Burin Mono, a font with every glyph
    Font,
    /// A keyboard layout that types the glyphs
    Keyboard,
    /// The notebook's menu entry, icon and file types
    Desktop,
    /// A kernel for each language, or for the one that --lang names
    Jupyter,
}

struct Plan {
    folder: PathBuf,
    files: Vec<File>,
    /// What the user does afterwards.
    next: &'static str,
}

pub fn main(lang: Option<&str>, arguments: &Arguments) -> ExitCode {
    let outcome = arguments.part.plan(lang).and_then(|plan| carry_out(&plan, arguments));
    outcome.map_or_else(|message| console::refuse(&message), |()| ExitCode::SUCCESS)
}

impl Part {
    fn plan(self, lang: Option<&str>) -> Result<Plan, String> {
        let program = env::current_exe().map_err(|fault| format!("this program can't be found: {fault}"))?;
        let by_hand = |target| format!("that can't be installed on this system: see `burin generate {target}`");
        let only = |files: Vec<File>, is_wanted: fn(&str) -> bool| {
            files.into_iter().filter(|it| is_wanted(&it.path)).collect()
        };
        Ok(match self {
            Self::Font => Plan {
                folder: dirs::font_dir().ok_or(by_hand("font"))?.join("burin"),
                files: burin_fonts::font_files(&MANIFEST)?,
                next: "Choose Burin Mono in your terminal and your editor. One that is open may need restarting.",
            },
            Self::Keyboard | Self::Desktop if cfg!(windows) => return Err(by_hand("--help")),
            Self::Keyboard if cfg!(target_os = "macos") => Plan {
                folder: found(dirs::home_dir())?.join("Library/Keyboard Layouts"),
                files: only(burin_keyboards::macos::generate(&MANIFEST)?, |path| path.ends_with(".keylayout")),
                next: "Log in again, and add Burin to the input sources in the keyboard settings.",
            },
            Self::Keyboard => Plan {
                folder: found(dirs::config_dir())?.join("xkb"),
                files: only(burin_keyboards::xkb::generate(&MANIFEST)?, |path| path.contains('/')),
                next: "On Wayland, log in again and choose Burin in the keyboard settings. On X11, run:\n  \
                       setxkbmap -layout burin -print | xkbcomp -w0 -I\"${XDG_CONFIG_HOME:-$HOME/.config}/xkb\" - \"$DISPLAY\"\n\
                       Then hold Caps Lock to type a glyph: with i, it is ⍳.",
            },
            Self::Desktop => {
                let beside = program.with_file_name(desktop::PROGRAM);
                let (notebook, next) = match beside.to_str().filter(|_| beside.is_file()) {
                    Some(path) => (path, "Burin is now among your applications."),
                    None => (desktop::PROGRAM, "The entry will work once burin-notebook is installed on your PATH."),
                };
                Plan { folder: found(dirs::data_dir())?, files: desktop::files(&MANIFEST, notebook), next }
            }
            Self::Jupyter => {
                let program = program.to_str().ok_or("the path of this program isn't UTF-8, which Jupyter needs")?;
                let languages =
                    lang.map_or(burin_languages::ALL, |_| std::slice::from_ref(crate::language(lang, None)));
                let files = languages.iter().map(|hosted| {
                    let path = format!("{}/kernel.json", ipynb::kernel_name(hosted));
                    File::new(path, burin_jupyter::specification(program, hosted))
                });
                let next = "Jupyter now offers Burin's kernels when it makes a notebook.";
                Plan { folder: jupyter_folder()?.join("kernels"), files: files.collect(), next }
            }
        })
    }
}

fn jupyter_folder() -> Result<PathBuf, String> {
    match env::var_os("JUPYTER_DATA_DIR").filter(|it| !it.is_empty()) {
        Some(folder) => Ok(folder.into()),
        None if cfg!(target_os = "macos") => Ok(found(dirs::home_dir())?.join("Library/Jupyter")),
        None => Ok(found(dirs::data_dir())?.join("jupyter")),
    }
}

fn found(folder: Option<PathBuf>) -> Result<PathBuf, String> {
    folder.ok_or_else(|| "there is no home folder to install into".into())
}

fn carry_out(plan: &Plan, &Arguments { dry_run, remove, .. }: &Arguments) -> Result<(), String> {
    let (mut receipt, mut lines) = (Receipt::read()?, Vec::new());
    let files: Vec<_> = plan.files.iter().map(|file| (plan.folder.join(&file.path), &file.contents[..])).collect();
    let (foreign, ours): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, new)| receipt.is_foreign(path, new));
    for (path, _) in &foreign {
        let message = format!("{} isn't as Burin wrote it", path.display());
        if !remove {
            return Err(format!(
                "{message}, so nothing is installed. Move it aside, or merge in what `burin generate` makes"
            ));
        }
        console::warn(&format!("{message}, so it stays"));
    }
    for (path, contents) in ours {
        let failed = |fault: io::Error| format!("{} can't be changed: {fault}", path.display());
        let (done, would) = match remove {
            true if !path.exists() => continue,
            true => ("Removed", "Would remove"),
            false => ("Wrote", "Would write"),
        };
        if !dry_run {
            if remove { take_out(&path) } else { write(&path, contents) }.map_err(failed)?;
            receipt.set(&path, (!remove).then_some(contents))?;
        }
        lines.push(format!("{} {}", if dry_run { would } else { done }, path.display()));
    }
    if lines.is_empty() {
        lines.push("There is nothing to remove.".into());
    }
    lines.extend((!remove && !dry_run).then(|| plan.next.into()));
    console::write(&lines.join("\n"), "\n").map_err(|error| error.message.clone())
}

fn take_out(path: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    // This succeeds only if the folder is empty. Jupyter would take an empty one for a broken kernel.
    _ = path.parent().map(fs::remove_dir);
    Ok(())
}

fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| burin_languages::save(path, contents))
}

struct Receipt {
    path: PathBuf,
    hashes: BTreeMap<String, String>,
}

impl Receipt {
    fn read() -> Result<Self, String> {
        let path = found(dirs::data_dir())?.join("burin/installed.json");
        let hashes = match fs::read(&path) {
            Err(fault) if fault.kind() == io::ErrorKind::NotFound => Some(BTreeMap::new()),
            read => (read.ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok()))
                .filter(|it| it["format"] == RECEIPT_FORMAT)
                .and_then(|mut it| serde_json::from_value(it["files"].take()).ok()),
        };
        let unreadable = format!("{} is damaged, or from a later release: move it aside", path.display());
        Ok(Self { hashes: hashes.ok_or(unreadable)?, path })
    }

    /// Whether something is there that is neither what would be written now nor what was written before.
    fn is_foreign(&self, path: &Path, new: &[u8]) -> bool {
        let was_written = |old: &[u8]| old == new || self.hashes.get(&*path.to_string_lossy()) == Some(&hash(old));
        path.symlink_metadata().is_ok_and(|it| !(it.is_file() && fs::read(path).is_ok_and(|old| was_written(&old))))
    }

    fn set(&mut self, file: &Path, contents: Option<&[u8]>) -> Result<(), String> {
        let key = file.to_string_lossy().into_owned();
        match contents {
            Some(contents) => self.hashes.insert(key, hash(contents)),
            None => self.hashes.remove(&key),
        };
        let text = format!("{:#}\n", json!({ "format": RECEIPT_FORMAT, "files": self.hashes }));
        let saved = if self.hashes.is_empty() && self.path.exists() {
            fs::remove_file(&self.path)
        } else {
            write(&self.path, text.as_bytes())
        };
        saved.map_err(|fault| format!("{} can't be written: {fault}", self.path.display()))
    }
}

fn hash(contents: &[u8]) -> String {
    hex::encode(Sha256::digest(contents))
}
