//! How statements are read.

use burin_analysis_bpl::step::{Category, Op, Step};
use burin_analysis_bpl::{Options, analyse, bind, lower, rebind};
use expect_test::{Expect, expect};

const NAMES: &str = "a←1 ⋄ b←2 ⋄ v←1 2 ⋄ f←- ⋄ o←¨ ⋄ d←∘ ⋄ c←[+ -] ⋄ T←[\"f\":- \"v\":v]\n";

fn check(statements: &[&str], expected: Expect) {
    let read = |text: &&str| {
        let (db, file) = crate::open(&format!("{NAMES}{text}"));
        let statement = analyse(&db, file).statements.last().unwrap();
        let reading = match statement.reading().bound.steps.last().map(|step| &step.op) {
            Some(Op::Fail { fault, message }) => format!("{fault:?}: {message}"),
            _ => statement.reading().bracketed(text),
        };
        format!("{text:16} {reading}\n")
    };
    expected.assert_eq(&statements.iter().map(read).collect::<String>());
}

#[test]
fn calls_go_right_to_left_and_runs_are_groups() {
    check(
        &["a×b+a", "a×b + a", "a×b+ a", "a×b +a", "a b + v", "v + a b", "a 1 2", "f⁝a"],
        expect![[r#"
        a×b+a            a × (b + a)
        a×b + a          (a × b) + a
        a×b+ a           ((a ×) (b +)) a
        a×b +a           (a × b) (+ a)
        a b + v          a (b + v)
        v + a b          v + (a b)
        a 1 2            a (1 2)
        f⁝a              f a
    "#]],
    );
}

#[test]
fn a_right_operand_is_one_token_and_a_left_operand_is_a_function() {
    check(
        &["f∘f∘f v", "f∘+/v", "a+.×v", "a+.f v", "+.T.f v", "f o v", "f d f v", "+/⍤1 v"],
        expect![[r#"
            f∘f∘f v          ((f∘f)∘f) v
            f∘+/v            ((f∘+)/) v
            a+.×v            a (+.×) v
            a+.f v           (a (+ . f)) v
            +.T.f v          (+ . T.f) v
            f o v            (f o) v
            f d f v          (f d f) v
            +/⍤1 v           ((+/)⍤1) v
        "#]],
    );
}

#[test]
fn operators_at_the_edge_of_a_run_take_the_next_run() {
    check(
        &["-∘ 1+ a", "2× ¨1 2", "+ / 1 2", "a + ⍨ ¨v", "-d 1+ a", "2× o⁝v", "a+b ²", "+∘", "¨+"],
        expect![[r#"
            -∘ 1+ a          (-∘(1 +)) a
            2× ¨1 2          ((2 ×)¨) (1 2)
            + / 1 2          (+/) (1 2)
            a + ⍨ ¨v         a (((+⍨)¨) v)
            -d 1+ a          (- d (1 +)) a
            2× o⁝v           ((2 ×) o) v
            a+b ²            (a + b)²
            +∘               Syntax: this operator needs an operand on its right
            ¨+               Syntax: this operator needs an operand on its left
        "#]],
    );
}

#[test]
fn functions_in_a_row_make_a_train() {
    check(
        &["+/÷≢ v", "+/÷≢v", "1+2×", "2×+⊢", "2×-+⊢", "-+/÷≢", "2×⍣3"],
        expect![[r#"
            +/÷≢ v           ((+/) ÷ ≢) v
            +/÷≢v            (+/) (÷ (≢ v))
            1+2×             (1 +) (2 ×)
            2×+⊢             (2 ×) + ⊢
            2×-+⊢            (2 ×) (- + ⊢)
            -+/÷≢            - ((+/) ÷ ≢)
            2×⍣3             2 (×⍣3)
        "#]],
    );
}

#[test]
fn a_postfix_form_takes_one_subject_or_a_whole_function() {
    check(
        &["-a²", "-∘f² a", "f⍣a² b", "+/₀v", "⊢.v T", "aⱼb²", "a f⁝ᵣb", "aᵣf b", "fᵀ"],
        expect![[r#"
            -a²              - a²
            -∘f² a           ((-∘f)²) a
            f⍣a² b           (f⍣a²) b
            +/₀v             ((+/)₀) v
            ⊢.v T            (⊢.v) T
            aⱼb²             aⱼ(b)²
            a f⁝ᵣb           a ((fᵣ) b)
            aᵣf b            (aᵣ f) b
            fᵀ               Domain: `ᵀ` goes after an array, but this is a function
        "#]],
    );
}

#[test]
fn only_names_and_their_fields_can_be_functions() {
    check(
        &["T.f a", "(\"f\"⊃T) a", "(⊢T).f a", "c₁ a", "a c b", "≢c", "c¨v"],
        expect![[r#"
            T.f a            T.f a
            ("f"⊃T) a        ("f" ⊃ T) a
            (⊢T).f a         (⊢ T).f a
            c₁ a             c₁ a
            a c b            a c b
            ≢c               ≢ c
            c¨v              (c¨) v
        "#]],
    );
}

#[test]
fn an_assignment_stands_for_its_value() {
    check(
        &["1+a←2 × 3", "f a+←1", "f v₀←1", "f⁝v←1", "1←2", "a←", "[a 1]←v"],
        expect![[r#"
        1+a←2 × 3        1 + (a←2 × 3)
        f a+←1           f (a+←1)
        f v₀←1           f (v₀←1)
        f⁝v←1            f (v←1)
        1←2              Syntax: only a name, a pattern of names or a selection from a name can be assigned to
        a←               Syntax: `←` needs a value on its right
        [a 1]←v          Syntax: a pattern holds only names, either all with keys or all without
    "#]],
    );
}

#[test]
fn the_token_before_the_arrow_is_the_target_unless_a_function_follows_a_subject() {
    let op = |text: &str| {
        let (db, file) = crate::open(&format!("{NAMES}{text}"));
        let steps = &analyse(&db, file).statements.last().unwrap().reading().bound.steps;
        steps.iter().find_map(|step| match &step.op {
            Op::Assign { target, .. } => Some(format!("assign {}", target.variables()[0].text())),
            Op::Modify { target, .. } => Some(format!("modify {}", target.variables()[0].text())),
            Op::AttachRule { name, .. } => Some(format!("rule {name}")),
            _ => None,
        })
    };
    for (expected, texts) in [
        ("assign f", &["v f←1", "-∘f←+", "f ← 1"][..]),
        ("assign v", &["(2↑v)←1", "2↑v ←1", "f⁝v←1", "v.[0]←1"]),
        ("modify v", &["v+←1", "v +←1", "v⁝f←1", "v(f)←1", "v+∘f←1", "v⌽←", "2↑v +←1", "v(+/)←"]),
        ("rule f", &["f⁻¹←+", "f∂←+"]),
    ] {
        texts.iter().for_each(|text| assert_eq!(op(text).as_deref(), Some(expected), "{text}"));
    }
}

#[test]
fn binding_again_keeps_the_steps_that_have_run() {
    let program = lower("f (f←-) 3", Options::default());
    let expression = &program.statements[0].expression;
    let guessed = bind(expression, &mut |_: &[Step]| Category::Subject);
    let question = guessed.steps.iter().position(|step| matches!(step.op, Op::Load(_))).unwrap();
    let corrected =
        rebind(expression, &guessed.steps[..=question], Category::Function, &mut |_: &[Step]| Category::Subject);
    assert_eq!(corrected.steps[..question], guessed.steps[..question]);
    assert_eq!(corrected, bind(expression, &mut |_: &[Step]| Category::Function));
    assert_ne!(corrected.steps.len(), guessed.steps.len());
}
