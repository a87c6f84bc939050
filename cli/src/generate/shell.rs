//! Manual pages and completions, from the definition of the command line.

use burin_glyphs::File;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use super::README;
use crate::Arguments;

const MAN_README: &str =
    "# Burin's manual pages\n\n```sh\nmkdir -p ~/.local/share/man && cp -r man1 ~/.local/share/man/\n```\n";

const COMPLETIONS_README: &str = "\
# Completions for `burin`

| Shell | Copy | To |
|---|---|---|
| bash | `burin` | `~/.local/share/bash-completion/completions/` |
| zsh | `_burin` | A folder on your `$fpath` |
| fish | `burin.fish` | `~/.config/fish/completions/` |
";

pub fn man() -> Result<Vec<File>, String> {
    let mut root = Arguments::command().disable_help_subcommand(true);
    root.build();
    let pages = std::iter::once(&root).chain(root.get_subcommands()).map(|command| {
        let (man, mut page) = (Man::new(command.clone()), Vec::new());
        man.render(&mut page).map_err(|fault| fault.to_string())?;
        Ok(File::new(format!("man1/{}", man.get_filename()), page))
    });
    pages.chain([Ok(File::new(README, MAN_README))]).collect()
}

pub fn completions() -> Vec<File> {
    let scripts = [(Shell::Bash, "burin"), (Shell::Zsh, "_burin"), (Shell::Fish, "burin.fish")].map(|(shell, name)| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Arguments::command(), "burin", &mut script);
        File::new(name, script)
    });
    scripts.into_iter().chain([File::new(README, COMPLETIONS_README)]).collect()
}
