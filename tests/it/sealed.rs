//! A sealed session reaches neither files nor the network.

use std::fs;
use std::io::ErrorKind::WouldBlock;
use std::net::TcpListener;

use burin_eval_core::{Capture, ErrorKind, Interrupt, Setup};
use tempfile::TempDir;

#[test]
fn file_and_network_functions_refuse() {
    let (folder, server) = (TempDir::new().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let [old, new] = ["old", "new"].map(|name| format!("\"{}\"", folder.path().join(name).display()));
    fs::write(folder.path().join("old"), "kept").unwrap();
    let setup = Setup { sealed: true, ..Setup::new(Capture::default(), Interrupt::default()) };
    let mut session = (burin_languages::ALL[0].start)(setup);
    let monads = ["•nget", "•image", "•metadata", "•readdir", "•remove", "•mkdir"].map(|name| format!("{name} {old}"));
    let dyads = ["•nput", "•copy", "•rename"].map(|name| format!("{new} {name} {old}"));
    for code in monads.into_iter().chain(dyads).chain([format!("•fetch \"http://{}/\"", server.local_addr().unwrap())])
    {
        let error = session.run("<test>", &code).unwrap_err();
        assert!(error.kind == ErrorKind::Io && error.message.contains("this session"), "{code}: {error}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    server.set_nonblocking(true).unwrap();
    assert_eq!(server.accept().unwrap_err().kind(), WouldBlock);
}
