//! `∂` agrees with finite differences, on seeded compositions of everything that it differentiates.

use fastrand::Rng;
use serde_json::json;

use crate::support::{Worker, assert_none};

/// Each takes four numbers between 1 and 2, and gives an array.
const PIECES: &str = r#"
    ⍵+⌽⍵ | ⍵-1⌽⍵ | ⍵×⌽⍵ | ⍵÷⌽⍵ | ⍵*⌽⍵ | (1+⍵)⍟⌽⍵ | ⍵√⌽⍵ | ⍵π⌽⍵ | ⍵!2+⌽⍵ | 3!⍵ | ⍵⌈⌽⍵ | ⍵⌊⌽⍵ | (3+⍵)|⌽⍵
    -÷⍵ | *⍵ | ⍟⍵ | √⍵ | ⊼⍵ | ⊽⍵ | π⍵ | !⍵ | ≥≤⍵ | |⍵-3 | ⍵³ | ⍵ₑ(⌽⍵÷9) | ,∨⍵ | ,∧-⍵
    0 1 2 3○⍵÷3 | 4 5 6 7○⍵ | 0 1 2 3○⁻¹⍵÷3 | 4 5 6 7○⁻¹1+⍵×1 1 1 ¯0.3 | ⍵*⁻¹1+⌽⍵ | (*↢⍵)⁻¹⌽⍵ | ⍵÷⁻¹⌽⍵
    √ₐ⍵×1 ¯1 1 ¯1 | ⍟ₐ-⍵ | (-⍵)*ₐ⌽⍵ | ⍵√ₐ-⌽⍵ | (-⍵)⍟ₐ-⌽⍵ | ○ₐ⍵ | 0 8 1 4○ₐ⍵-0.5×⍵ | 1 4 6 7○⁻¹ₐ-1+⍵
    gammaln ⍵ | digamma ⍵ | erf ⍵ | erfc ⍵ | erfinv ⍵÷3 | 2 polygamma ⍵ | ⍵ beta ⌽⍵ | 2.5 gammainc ⍵ | 2 3 betainc ⍵÷3
    +\⍵ | ×\⍵ | -\⍵ | ÷\⍵ | ⌈\⍵ | *\⍵÷2 | +\⁻¹⍵ | ×/2 2⍴⍵ | ×⌿2 2⍴⍵ | +⍀2 2⍴⍵ | -/⍵ | ⌊/2↕⍵ | ⍵₀×/⍵ | {⍺+⍵÷⍺}/⍵
    ⍵+.×⍵ | (2 2⍴⍵)+.×2 2⍴⌽⍵ | ⍵×.+⌽⍵ | ⍵×⊗⍵ | ⍵{⍺÷⍵}⊗⌽⍵ | -.×2 2⍴⍵+4 0 0 4 | +.×2 2⍴⍵ | -.×3 2⍴⍵,1 2
    ⌹2 2⍴⍵+4 0 0 4 | ⌹⍵ | ⌹3 2⍴⍵,5 0 | ⌹2 3⍴⍵,5 0 | (2↑⍵)⌹2 2⍴⍵+4 0 0 4 | ⍵⌹1,⍪⍵+⍳4
    ⍵⌻⌽⍵ | [⍵₀;1↓⍵]⌻3 | (⊂2 2⍴⍵)⌻⍵ | ⍵⊥⌽⍵ | ⊥⍵ | ⍵₀↦⍵₀+2.5 | ⍵∪⊼⍵ | ⍵~1↑⍵ | ⍵∩2↑⍵
    <⍵ | >⍵ | 6↑⍵ | 2 0 1 3#⍵ | ⍉2 3⍴⍵ | ⍵.[[0 0 3]] | +/⌺3⊢⍵ | ∊1 0 1 0⊂⍵ | ⊃[⍵;1↓⍵] | ∊⊼[⍵ [⍵₀ ⌽⍵]]
    ⊼@1 2⊢⍵ | ⌽@(3↑)⍵ | +\@⍟⍵ | ⊼@[⌈/=⊢]⍵ | 0 1 1 0⍚[* ⍟]⍵ | 0 1 0 0{×/⍵}⌸⍵ | {⍵×1○⍵}¨⍵ | {⍵×⌽⍵}⍤1⊢2 2⍴⍵ | √⍣2⊢⍵
    a←⍵ ⋄ a.[[1 1 2]]×←1↓⍵ ⋄ a | a←⍵ ⋄ (2↑a)←⊼2↓a ⋄ a,←×/a ⋄ a | (2 2⍴⍵)×⍠1⊢2↑⍵
    :("a" "b" "c" "d":⍵)×"d" "e" "a" "f":⍵ | ("a" "b" "c" "d":⍵).(a×b÷c+d) | (["i":4]⍴⍵)-["j":2]⍴⊼⍵
    ["a":⍵₀]×⍠["fill":3]["b":⍵₁] | ruled ⍵ | {+/⍵*3}∂⍵
"#;

const PRELUDE: &str = r#"
    [gammaln digamma erf erfc erfinv]←•special "gammaln" "digamma" "erf" "erfc" "erfinv"
    [polygamma beta gammainc betainc]←•special "polygamma" "beta" "gammainc" "betainc"
    ruled←{⍵×⍵×⍵} ⋄ ruled∂←{3×⍺×⍵×⍵}
    four←{v←,:⍵ ⋄ 1.5+0.4×1○(⍳4)+(2○(⍳4)×⊗1+⍳≢v)+.×v÷1+√+/⊼v}
    differences←{f←⍶ ⋄ at←⍵ ⋄ ⍉⊃{((,f(at+⍵))-,f(at-⍵))÷2e¯6}¨↓1e¯6×=⊗⍨⍳4}
    miss←{f←⍶ ⋄ exact←,f∂(⍵) ⋄ (⌈/|exact-,(f differences ⍵))÷1+⌈/|exact}
"#;

fn pieces() -> Vec<&'static str> {
    PIECES.lines().flat_map(|line| line.split(" | ")).map(str::trim).filter(|it| !it.is_empty()).collect()
}

/// Checks the first and second derivatives of each function, at a seeded point.
fn check(functions: impl IntoIterator<Item = String>) {
    let (mut worker, mut rng) = (Worker::new(), Rng::with_seed(1));
    assert_eq!(worker.shown(PRELUDE), "");
    assert_none(functions.into_iter().flat_map(|f| [format!("({f})"), format!("({f})∂")]).filter_map(|f| {
        let point = [(); 4].map(|()| (1.0 + rng.f64()).to_string()).join(" ");
        let code = format!("{f} miss {point}");
        let result = worker.ask(json!({ "code": code }));
        let agrees = result["value"].as_f64().is_some_and(|miss| miss < 1e-6);
        (!agrees).then(|| format!("{code}: {} {}", result["value"], result["error"]["message"]))
    }));
}

#[test]
fn each_rule_agrees_with_finite_differences() {
    check(pieces().into_iter().map(|piece| format!("{{{piece}}}")));
}

#[test]
fn compositions_agree_with_finite_differences() {
    let (pieces, mut rng) = (pieces(), Rng::with_seed(2));
    let mut piece = || pieces[rng.usize(..pieces.len())];
    check(
        (0..60).map(|_| format!("{{+/four({{{}}}four((four({{{}}}⍵))×⌽four({{{}}}⍵)))}}", piece(), piece(), piece())),
    );
}
