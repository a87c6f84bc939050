//! Analysis finishes on any text.

use burin_analysis_bpl::{analyse, occurrences};
use burin_analysis_core::Edit;
use burin_syntax_core::{MAX_DEPTH, STACK_SIZE};

/// Asks everything, and checks that each range is in the text. Returns the codes of the findings.
fn exercise(text: &str) -> Vec<&'static str> {
    let (db, file) = crate::open(text);
    let analysis = analyse(&db, file);
    for statement in &analysis.statements {
        assert_eq!(statement.text(), &text[statement.range()]);
        statement.readings().for_each(|it| assert!(it.bracketed(statement.text()).len() <= 8 * text.len()));
    }
    for occurrence in occurrences(&db, file) {
        assert_eq!(&text[occurrence.range], &*occurrence.symbol.name, "in {text:?}");
    }
    for fix in analysis.diagnostics.iter().flat_map(|it| &it.fixes) {
        assert_ne!(Edit::apply(text, &fix.edits), text);
    }
    analysis.diagnostics.iter().map(|it| it.code).collect()
}

#[test]
fn random_code_is_analysed() {
    const PIECES: &str = "a a v v f f T T.a .a .f o ⍵ ⍺ ⍶ ∇ ⎕ 1 2 ¯1 9e9 \"a\" 'c' ⍬ + - ÷ , ⍴ ⊃ ⌷ ↑ ⍳ ≢ = < : ⊢ / ¨ ⌸ ∘ ⍣ ⍤ . ↣ ∂ \
                          ← ← ← ⋄ ; ? :: ² ⁻¹ ₀ ᵘ ₓ ᵣ ⱼ ⁝ ( ] ω";
    fn code(rng: &mut fastrand::Rng, pieces: &[&str], depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..rng.usize(1..6) {
            match [("(", ")"), ("[", "]"), ("{", "}")].get(rng.usize(0..16)).filter(|_| depth > 0) {
                Some((open, close)) => text += &format!("{open}{}{close}", code(rng, pieces, depth - 1)),
                None => text += pieces[rng.usize(..pieces.len())],
            }
            text += if rng.usize(0..4) == 0 { " " } else { "" };
        }
        text
    }
    let (mut rng, pieces) = (fastrand::Rng::with_seed(1), Vec::from_iter(PIECES.split(' ')));
    for _ in 0..1000 {
        let lines: String = (0..8).map(|_| code(&mut rng, &pieces, 3) + "\n").collect();
        exercise(&format!("a←1 ⋄ v←1 2 ⋄ f←- ⋄ o←¨ ⋄ T←[\"a\":v \"f\":f]\n{lines}"));
    }
}

#[test]
fn deep_and_long_code_is_analysed() {
    let check = || {
        for (open, core, close) in [("(", "1", ")"), ("[", "1", "]"), ("{", "⍵", "}2"), ("[\"a\":1].(", "a", ")")] {
            let nested = |depth| format!("{}{core}{}", open.repeat(depth), close.repeat(depth));
            assert_eq!(exercise(&nested(MAX_DEPTH - 1)), [""; 0], "{open}");
            assert!(exercise(&nested(MAX_DEPTH + 1)).contains(&"limit"), "{open}");
        }
        for (first, repeated, last) in [("", "1+", "1"), ("", "⊢", " 1"), ("+", "¨", "1"), ("a←1 ⋄ ", "a ", "a")]
        {
            assert_eq!(exercise(&format!("{first}{}{last}", repeated.repeat(20_000))), [""; 0], "{repeated}");
        }
        assert_eq!(exercise(&format!("+{}", " ¨⍨".repeat(2 * MAX_DEPTH))), ["limit"]);
    };
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(check).unwrap().join().unwrap();
}
