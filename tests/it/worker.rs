//! The worker protocol, as a client sees it.

use serde_json::{Value, json};

use crate::support::{Worker, burin, finish};

const ENDLESS: &str = "{∇⍵+1}0";

#[test]
fn each_request_gets_one_line_and_the_end_of_input_ends_the_worker() {
    let requests = "{\"id\":4,\"code\":\"⎕←1 ⋄ [2 3]ₓ\"}\n{\"interrupt\":9}\n{\"code\":\"x←1\"}";
    let ended = finish(&mut burin(&std::env::temp_dir(), &["--worker"]), requests.as_bytes());
    let expected = concat!(
        r#"{"id":4,"result":{"value":{"shape":[2],"data":[2,3],"prototype":0},"output":["#,
        r#"{"kind":"explicit","data":{"text/plain":"1"}},{"kind":"display","data":{"text/plain":"[2 3]ₓ"}}],"#,
        r#""error":null}}"#,
        "\n",
        r#"{"id":null,"result":{"value":1.0,"output":[],"error":null}}"#,
        "\n"
    );
    assert_eq!((ended.status, &*ended.stdout), (0, expected));
}

#[test]
fn values_encode_and_decode_to_themselves() {
    let mut worker = Worker::new();
    for (code, encoded) in [
        ("$t", "true"),
        ("¯3ₓ", "-3"),
        ("2ᵣ*70ₓ", "1180591620717411303424"),
        ("3", "3.0"),
        ("1r3", r#"{"rational":["1","3"]}"#),
        ("1j2", r#"{"complex":[1.0,2.0]}"#),
        ("¯∞", r#"{"infinity":-1}"#),
        ("$n", r#"{"nan":1}"#),
        ("'\"'", r#""\"""#),
        ("0⍴⊂\"a\"", r#"{"shape":[0],"data":[],"prototype":{"shape":[1],"data":[" "],"prototype":" "}}"#),
        ("[\"a\":1ₓ 2.5]", r#"{"shape":[2],"data":[1,2.5],"prototype":0,"axis_keys":[["a",null]]}"#),
        ("[\"r\":1 1]⍴$f", r#"{"shape":[1,1],"data":[false],"prototype":false,"axis_names":["r",null]}"#),
    ] {
        let encoded: Value = serde_json::from_str(encoded).unwrap();
        let direct = worker.ask(json!({ "code": code }));
        assert_eq!(direct["value"], encoded, "{code}");
        assert_eq!(worker.ask(json!({ "call": "⊢", "args": [encoded] })), direct, "{code}");
    }
}

#[test]
fn functions_have_no_encoding_and_records_leave_them_out() {
    let value = |code| Worker::new().ask(json!({ "code": code }))["value"].take();
    assert_eq!([value("+/"), value("[1 [+]]"), value("1 ⋄ {}0")], [const { Value::Null }; 3]);
    assert_eq!(value("[\"f\":+ \"n\":2ₓ]"), json!({ "shape": [1], "data": [2], "prototype": 0, "axis_keys": [["n"]] }));
}

#[test]
fn bindings_persist_and_a_call_takes_its_left_argument_first() {
    let mut worker = Worker::new();
    assert_eq!(worker.ask(json!({ "bindings": { "k": 10 } })), json!({ "value": null, "output": [], "error": null }));
    let result = worker.ask(json!({ "call": "{k×⍺-⍵}", "args": [5, 2], "echo": false }));
    assert_eq!(result, json!({ "value": 30, "output": [], "error": null }));
    assert_eq!(worker.ask(json!({ "call": "k", "args": [1] }))["error"]["kind"], "SYNTAX");
}

#[test]
fn an_error_gives_its_place_and_its_calls_in_bytes() {
    let code = "f←{⍵÷'a'} ⋄ f 1";
    let error = Worker::new().ask(json!({ "code": code }))["error"].take();
    let source = json!({ "name": "<input>", "text": code });
    assert_eq!((&error["kind"], &error["source"], &error["span"]), (&json!("DOMAIN"), &source, &json!([8, 10])));
    assert_eq!(error["calls"], json!([{ "source": source, "span": [19, 20] }]));
    assert!(error["display"].as_str().unwrap().contains("\n --> <input>:1:5\n"));
}

#[test]
fn a_malformed_request_is_refused_and_changes_nothing() {
    let mut worker = Worker::new();
    for line in [
        "",
        "not json",
        "[]",
        r#"{"id":1}"#,
        r#"{"id":-1,"code":"1"}"#,
        r#"{"code":5}"#,
        r#"{"code":"1","call":"+","args":[1]}"#,
        r#"{"code":"1","timeout_ms":1.5}"#,
        r#"{"call":"+","args":[1,2,3]}"#,
        r#"{"bindings":{"a":1,"1b":2}}"#,
        r#"{"bindings":{"a":1},"call":"+","args":["two"]}"#,
        r#"{"bindings":{"a":{"shape":[2],"data":[1],"prototype":0}}}"#,
        r#"{"bindings":{"a":{"shape":[1],"data":[1],"prototype":0,"axis_keys":[["p","q"]]}}}"#,
        r#"{"bindings":{"a":{"rational":["1","0"]}}}"#,
        &"[".repeat(100_000),
    ] {
        assert_eq!(worker.ask(line)["error"]["kind"], "REQUEST", "{line}");
    }
    assert_eq!(worker.shown("•nc \"a\""), "0ₓ");
}

#[test]
fn a_deadline_stops_only_its_own_request() {
    let mut worker = Worker::new();
    for (code, timeout) in [(ENDLESS, 20), ("•delay ∞", 20), ("1", 0)] {
        let result = worker.ask(json!({ "bindings": { "kept": 1 }, "code": code, "timeout_ms": timeout }));
        assert_eq!(result["error"]["kind"], "TIMEOUT");
        assert_eq!(worker.shown("kept"), "1ₓ");
    }
}

#[test]
fn a_handler_for_the_deadline_runs_but_cannot_outlast_it() {
    let mut worker = Worker::new();
    let mut ask = |handler| {
        worker.ask(json!({ "code": format!("f←{{\"timeout\"::{handler} ⋄ •delay ∞}} ⋄ 0") }));
        worker.ask(json!({ "code": "f 0", "timeout_ms": 300 }))
    };
    assert_eq!(ask("{⍵}5ₓ")["value"], 5);
    assert_eq!(ask("•delay ∞")["error"]["kind"], "TIMEOUT");
}

#[test]
fn an_interrupt_finds_its_request_whether_it_runs_or_waits() {
    let mut worker = Worker::new();
    for (id, code) in [(1, ENDLESS), (2, ENDLESS), (3, "7")] {
        worker.send(json!({ "id": id, "code": code }));
    }
    worker.send(json!({ "interrupt": 2 }));
    worker.send(json!({ "interrupt": 1 }));
    let replies = [(); 3].map(|()| worker.reply().unwrap());
    let outcomes = replies.map(|reply| json!([reply["id"], reply["result"]["error"]["kind"]]));
    assert_eq!(outcomes, [json!([1, "INTERRUPT"]), json!([2, "INTERRUPT"]), json!([3, null])]);
}

#[test]
fn a_renderer_adds_to_the_data_of_a_display() {
    let result = Worker::new().ask(json!({ "code": "\"image/png\" •mime 1 2 3" }));
    assert_eq!(result["output"][0]["data"], json!({ "image/png": "AQID", "text/plain": "1 2 3" }));
}
