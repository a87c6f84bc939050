//! The sandbox refuses what reaches outside, and stops what takes too much.

use std::fs;
use std::io::ErrorKind::WouldBlock;
use std::net::TcpListener;
use std::time::Duration;

use burin_eval_core::{Capture, ErrorKind, Interrupt, Sandbox, Session, Setup};
use burin_glyphs::Category;
use tempfile::TempDir;

use crate::support::{burin, finish};

fn start(sandbox: Sandbox) -> Box<dyn Session> {
    sandbox.start(burin_languages::ALL[0].start, Setup::new(Capture::default(), Interrupt::default()))
}

#[test]
fn every_function_with_an_outside_effect_is_refused_however_it_is_reached() {
    let (folder, server) = (TempDir::new().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let [old, new] = ["old", "new"].map(|name| format!("\"{}\"", folder.path().join(name).display()));
    fs::write(folder.path().join("old"), "kept").unwrap();
    let mut session = start(Sandbox { time: Duration::MAX, ..Sandbox::default() });
    let meanings = burin_languages::ALL[0].records.meanings.iter();
    let outside: Vec<_> = meanings.filter(|it| it.category == Category::System && it.reaches_outside()).collect();
    assert!(outside.iter().any(|it| it.spelling == "•nget"));
    for meaning in outside {
        let f = meaning.spelling;
        let (x, y) = match f {
            "•fetch" => ("", format!("\"http://{}/\"", server.local_addr().unwrap())),
            "•date" => (r#"["ZONE":"local"]"#, "0".into()),
            "•path" => (r#"["absolute":$t]"#, old.clone()),
            _ => (if meaning.monad.is_none() { &*new } else { "" }, old.clone()),
        };
        let direct = format!("{x} {f} {y}");
        let routes = [
            format!("⍎\"{}\"", direct.replace('"', "\"\"")),
            format!("g←{{⍵}} ⋄ g⁻¹←{f} ⋄ {x} g⁻¹ {y}"),
            format!("{x} ({f}⁻¹)⁻¹ {y}"),
            format!("{{{x} {f} ⍵}}¨[{y}]"),
            "]clear".into(),
            direct,
        ];
        for code in routes {
            let message = session.run("<test>", &code).err().map(|error| error.to_string());
            assert_eq!(message, (code != "]clear").then(|| Sandbox::refusal(f).to_string()), "{code}");
        }
    }
    assert_eq!(session.run("<test>", r#"["zone":"local"] •date⁻¹ 0"#).unwrap_err().kind, ErrorKind::Io);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    server.set_nonblocking(true).unwrap();
    assert_eq!(server.accept().unwrap_err().kind(), WouldBlock);
}

#[test]
fn what_stays_inside_is_allowed() {
    let code = r#"⎕←•date "1970-01-02" ⋄ •path "a.b" ⋄ •image •image⁻¹ [0 1⋄1 0] ⋄ ⍎"¿6""#;
    start(Sandbox { time: Duration::MAX, ..Sandbox::default() }).run("<test>", code).unwrap();
}

#[test]
fn no_guard_outlasts_a_limit_and_the_session_lives_on() {
    let patient = Sandbox { time: Duration::MAX, output: 1 << 10, memory: 1 << 20, ..Sandbox::default() };
    let hasty = Sandbox { time: Duration::from_millis(50), ..patient };
    let cases = [
        (hasty, r#"{"timeout"::∇⍵ ⋄ {∇⍵}⍵}0"#, "TIMEOUT: the sandbox's limit of 50ms of time was reached"),
        (hasty, r#"{"timeout"::1 ⋄ {∇⍵}⍵}0"#, "TIMEOUT: the sandbox's limit of 50ms of time was reached"),
        (patient, r#"{∞::∇⍵ ⋄ {⎕←"" ⋄ ∇⍵}⍵}0"#, "LIMIT ERROR: the sandbox's limit of 1 KiB of output was reached"),
        (patient, "+/0.5+⍳1e7", "LIMIT ERROR: the sandbox's limit of 1 MiB of memory was reached"),
    ];
    for (sandbox, code, expected) in cases {
        let mut session = start(sandbox);
        assert_eq!(session.run("<test>", code).unwrap_err().to_string(), expected);
        assert_eq!(session.run("<test>", "1+'a'+'b'").unwrap_err().kind, ErrorKind::Domain);
    }
}

#[test]
fn every_way_to_run_takes_the_flag() {
    let (folder, code) = (TempDir::new().unwrap(), r#"•nget "secret""#);
    fs::write(folder.path().join("secret"), "hidden").unwrap();
    fs::write(folder.path().join("main.bpl"), code).unwrap();
    let request = serde_json::json!({ "code": code }).to_string();
    let runs: [(&[&str], &str); 7] = [
        (&["--sandbox", "main.bpl"], ""),
        (&["--sandbox", "run", "main.bpl"], ""),
        (&["run", "--sandbox", "main.bpl"], ""),
        (&["--sandbox", "-e", code], ""),
        (&["--sandbox", "-"], code),
        (&["--sandbox"], code),
        (&["--sandbox", "--worker"], &request),
    ];
    for (args, input) in runs {
        let ended = finish(&mut burin(folder.path(), args), input.as_bytes());
        assert!((ended.stdout + &ended.stderr).contains("the sandbox refuses •nget"), "{args:?}");
    }
}
