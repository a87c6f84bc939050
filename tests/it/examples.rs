//! Each program in `examples` prints what the `.out` file beside it holds.

use std::fs;

use tempfile::TempDir;

use crate::support::{Ended, ROUTES, burin, files, finish, root};

#[test]
fn examples_print_their_expected_output() {
    for language in burin_languages::ALL {
        let programs = files(&root().join("examples"), language.records.extension);
        assert!(!programs.is_empty(), "{} has no examples", language.records.title);
        for (program, route) in programs.iter().flat_map(|program| ROUTES.map(|route| (program, route))) {
            let (folder, expected) = (TempDir::new().unwrap(), program.with_extension("out"));
            let stdout = fs::read_to_string(&expected).unwrap_or_else(|_| panic!("write {}", expected.display()));
            let ended = finish(burin(folder.path(), &[program.to_str().unwrap()]).env("BURIN_JIT", route), b"");
            assert_eq!(ended, Ended { status: 0, stdout, stderr: String::new() }, "{} with {route}", program.display());
        }
    }
}
