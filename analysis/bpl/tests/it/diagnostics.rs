//! The findings for whole programs.

use burin_analysis_bpl::{analyse, codes, explain};
use burin_analysis_core::{Diagnostic, Edit};
use expect_test::{Expect, expect};

fn findings(text: &str) -> Vec<Diagnostic> {
    let (db, file) = crate::open(text);
    analyse(&db, file).diagnostics.clone()
}

/// Shows each program, then its findings, each with the program after its first fix.
fn check(programs: &[&str], expected: Expect) {
    let mut shown = String::new();
    for text in programs {
        shown += &format!("{}\n", text.replace('\n', "⏎"));
        for it in findings(text) {
            shown += &format!("  {}[{}] at {}: {}\n", it.severity.name(), it.code, &text[it.range], it.message);
            shown.extend(
                it.fixes.first().map(|fix| format!("    {}\n", Edit::apply(text, &fix.edits).replace('\n', "⏎"))),
            );
        }
    }
    expected.assert_eq(&shown.replace('\u{200b}', "‹200B›"));
}

#[test]
fn each_code_has_a_page_whose_examples_show_it() {
    for &code in codes() {
        let page = explain(code).unwrap_or_else(|| panic!("add a page for `{code}` to codes.md"));
        let found = |example: &str| Vec::from_iter(findings(example).iter().map(|it| it.code));
        let examples: Vec<_> = page.split("```bpl\n").skip(1).filter_map(|it| it.split("```").next()).collect();
        if let [wrong, right] = examples[..] {
            assert_eq!((found(wrong), found(right)), (vec![code], vec![]));
        }
    }
}

#[test]
fn the_manual_lists_every_code() {
    let manual = include_str!("../../../../docs/check.md");
    assert_eq!(Vec::from_iter(codes().iter().filter(|code| !manual.contains(&format!("| `{code}` |")))), [&""; 0]);
}

#[test]
fn likely_intentions_draw_nothing() {
    for text in [
        "m←[1 2⋄3 4] ⋄ +/-⌊/m",
        "v←1 2 ⋄ +/v÷≢v",
        "a←1 ⋄ b←2 ⋄ a (-b)",
        "a←1 ⋄ [a -a]",
        "(0≤)⍚[- 0] ¯4",
        "[\"f\":- \"n\":1]",
        "w←\"a\" ⋄ [w,\"b\"]",
        "n←- ⋄ n4",
        "0+/1 2",
        "7ₓ÷2ₓ",
        "v←1 2 3 ⋄ ⌊(≢v)÷+/v>1",
        "k←1 ⋄ {k←k+⍵ ⋄ k×2}1",
        "f←{⎕←⍵ ⋄ ⍵} ⋄ {f ⍵ ⋄ 1}2",
        "even←{⍵=0?$t;odd ⍵-1} ⋄ odd←{⍵=0?$f;even ⍵-1} ⋄ even 3",
        "T←•csv •nget \"a.csv\" ⋄ T.(units×price)",
        "⍎\"y←2\" ⋄ y",
        "•prefs [\"hanzi_aliases\":$t]\n加总 1 2",
    ] {
        assert_eq!(findings(text), [], "{text}");
    }
}

#[test]
fn a_failure_is_an_error_only_where_it_is_certain() {
    check(
        &[
            "1 2+1 2 3",
            "f←{1 2+1 2 3}",
            "f←{1 2+1 2 3} ⋄ f 0",
            "f←{⍵+1 2} ⋄ f 1 2 3",
            "{⍵?1 2+1 2 3;0}¿2",
            "{∞::0 ⋄ ⍵+1 2}1 2 3",
            "{⍵+1 2 3}¨⍬",
            "⍎\"1\" ⋄ y",
        ],
        expect![[r#"
        1 2+1 2 3
          error[length-mismatch] at +: the arguments of `+` don't agree: [2] and [3]
        f←{1 2+1 2 3}
          warning[length-mismatch] at +: the arguments of `+` don't agree: [2] and [3]
        f←{1 2+1 2 3} ⋄ f 0
          error[length-mismatch] at +: the arguments of `+` don't agree: [2] and [3]
        f←{⍵+1 2} ⋄ f 1 2 3
          error[length-mismatch] at f: in this call of `f`, the arguments of `+` don't agree: [3] and [2]
        {⍵?1 2+1 2 3;0}¿2
          warning[length-mismatch] at +: the arguments of `+` don't agree: [2] and [3]
        {∞::0 ⋄ ⍵+1 2}1 2 3
          warning[length-mismatch] at +: the arguments of `+` don't agree: [3] and [2]
        {⍵+1 2 3}¨⍬
        ⍎"1" ⋄ y
          warning[undefined-name] at y: `y` is not defined
    "#]],
    );
}

#[test]
fn one_mistake_gives_one_message() {
    check(
        &["x←nope ⋄ x+1 2 ⋄ x.a", "f←{(⍵}\nf 1 2+1", "v←3 8 ⋄ (v>4)/v", "(⍳3)∘.×⍳3", "r2←0.9", "(lo hi)←1 9"],
        expect![[r#"
            x←nope ⋄ x+1 2 ⋄ x.a
              error[undefined-name] at nope: `nope` is not defined
            f←{(⍵}⏎f 1 2+1
              error[syntax] at (: this `(` is never closed
            v←3 8 ⋄ (v>4)/v
              error[unsuitable-value] at (v>4)/: `/` needs a function on its left, not this Boolean vector [2]
                v←3 8 ⋄ (v>4)#v
            (⍳3)∘.×⍳3
              error[syntax] at ∘: this operator needs an operand on its right
                (⍳3)×⊗⍳3
            r2←0.9
              error[syntax] at 2: only a name, a pattern of names or a selection from a name can be assigned to
                r_2←0.9
            (lo hi)←1 9
              error[undefined-name] at hi: `hi` is not defined
                [lo hi]←1 9
        "#]],
    );
}

#[test]
fn an_undefined_name_gets_what_was_probably_meant() {
    check(
        &["total←1 ⋄ totl+total", "2{α+ω}3", "x←1 ⋄ x\u{200b}+x", "`iota5", "sqrt 4", "x = 5", "3−1"],
        expect![[r#"
        total←1 ⋄ totl+total
          error[undefined-name] at totl: `totl` is not defined
            total←1 ⋄ total+total
        2{α+ω}3
          warning[undefined-name] at α: `α` is not defined
            2{⍺+ω}3
          error[undefined-name] at ω: `ω` is not defined
            2{α+⍵}3
        x←1 ⋄ x‹200B›+x
          error[undefined-name] at x‹200B›: `x‹200B›` is not defined
            x←1 ⋄ x+x
        `iota5
          error[undefined-name] at `iota: ``iota` is not defined
            ⍳5
        sqrt 4
          error[undefined-name] at sqrt: `sqrt` is not defined
            √ 4
        x = 5
          error[undefined-name] at x: `x` is not defined
            x ← 5
        3−1
          error[undefined-name] at −: `−` is not defined
            3-1
    "#]],
    );
}

#[test]
fn spacing_mistakes_say_how_the_code_is_read() {
    check(
        &[
            "x←1 2 ⋄ ⊢-+/÷≢x",
            "x←1 2 ⋄ ⌈/-⌊/x",
            "a←1 ⋄ a +a",
            "n←2 ⋄ n n n⍴0",
            "p←1 ⋄ p p + 10",
            "f←- ⋄ [\"k\":f 1]",
            "f←- ⋄ \"ab\".[f 1]",
            "a←1 ⋄ [a + a]",
            "+/⍤1 1 2",
        ],
        expect![[r#"
            x←1 2 ⋄ ⊢-+/÷≢x
              warning[train-without-space] at ⊢-+/÷≢x: this is read as `⊢ (- ((+/) (÷ (≢ x))))`, with no train
                x←1 2 ⋄ ⊢-+/÷≢ x
            x←1 2 ⋄ ⌈/-⌊/x
              warning[train-without-space] at ⌈/-⌊/x: this is read as `(⌈/) (- ((⌊/) x))`, with no train
                x←1 2 ⋄ ⌈/-⌊/ x
            a←1 ⋄ a +a
              warning[split-call] at a +a: this is a strand of `a` and `+a`
                a←1 ⋄ a + a
            n←2 ⋄ n n n⍴0
              warning[split-call] at n n n⍴0: this is a strand of `n` and `n⍴0`, since a left argument is one token
                n←2 ⋄ [n n n]⍴0
            p←1 ⋄ p p + 10
              warning[split-call] at p p + 10: this is a strand of `p` and `p + 10`, since a left argument is one token
                p←1 ⋄ [p p] + 10
            f←- ⋄ ["k":f 1]
              warning[split-call] at f 1: in brackets a space separates items, so `f` is an item and isn't called
                f←- ⋄ ["k":(f 1)]
            f←- ⋄ "ab".[f 1]
              error[out-of-range] at .[f 1]: there are more selectors (2) than axes in shape [2]
                f←- ⋄ "ab".[(f 1)]
            a←1 ⋄ [a + a]
              warning[split-call] at a + a: in brackets a space separates items, so `+` is an item and isn't called
                a←1 ⋄ [(a + a)]
            +/⍤1 1 2
              warning[operand-takes-argument] at 1 1 2: `1 1 2` is all the operand of `⍤`, so the function is never called
                +/⍤1⊢1 2
        "#]],
    );
}

#[test]
fn other_languages_habits_are_translated() {
    check(
        &[
            "v←1 2 ⋄ v[0]+1",
            "m←[1 2⋄3 4] ⋄ +/[0] m",
            "a←1 ⋄ a != 2",
            "a←1 ⋄ a+=1",
            "[1, 2, 3]",
            "6/3",
            "2+/1 2 3",
            "{⍺⍺ ⍵}",
            "⎕UCS 65",
            "{⍵<0:0\n1}",
        ],
        expect![[r#"
            v←1 2 ⋄ v[0]+1
              warning[bracket-index] at [0]: brackets don't index, so this is a strand of `v` and `[0]`
                v←1 2 ⋄ v.[0]+1
            m←[1 2⋄3 4] ⋄ +/[0] m
              warning[bracket-index] at +/[0]: brackets don't choose an axis, so `[0]` is the argument
                m←[1 2⋄3 4] ⋄ +/⍠[0] m
            a←1 ⋄ a != 2
              warning[ascii-operator] at !=: `!=` is two functions, `!` and `=`
                a←1 ⋄ a ≠ 2
            a←1 ⋄ a+=1
              warning[ascii-operator] at +=: `+=` is two functions, `+` and `=`
                a←1 ⋄ a+←1
            [1, 2, 3]
              warning[commas-in-list] at [1, 2, 3]: `,` is a function, so an item that ends with it is one too
                [1 2 3]
            6/3
              error[unsuitable-value] at 6/: `/` needs a function on its left, not this float
                6÷3
            2+/1 2 3
              warning[accidental-seed] at 2+/: the 2 is a seed for the reduction, not the size of a window
                +/2↕1 2 3
            {⍺⍺ ⍵}
              warning[apl-habit] at ⍺⍺: `⍺⍺` is `⍺` twice
                {⍶ ⍵}
            ⎕UCS 65
              error[undefined-name] at UCS: `UCS` is not defined
                •ucs 65
            {⍵<0:0⏎1}
              warning[apl-habit] at :: `:` attaches keys, so this isn't a guard, and the next statement runs
                {⍵<0?0;⏎1}
        "#]],
    );
}

#[test]
fn integer_division_is_found_inside_trains() {
    check(
        &["mean←+/÷≢ ⋄ mean 1 2 3>1"],
        expect![[r#"
        mean←+/÷≢ ⋄ mean 1 2 3>1
          warning[floored-division] at mean: both arguments of `÷` are integers here, so the quotient is rounded down
    "#]],
    );
}

#[test]
fn a_comment_silences_warnings_on_its_line_or_the_next() {
    check(
        &[
            "a←1 ⋄ a -a ⍝ allow: split-call",
            "a←1\n⍝ allow: unused-name, split-call\nb←a -a\na -a",
            "nope ⍝ allow: undefined-name",
        ],
        expect![[r#"
        a←1 ⋄ a -a ⍝ allow: split-call
        a←1⏎⍝ allow: unused-name, split-call⏎b←a -a⏎a -a
          warning[split-call] at a -a: this is a strand of `a` and `-a`
            a←1⏎⍝ allow: unused-name, split-call⏎b←a -a⏎a - a
        nope ⍝ allow: undefined-name
          error[undefined-name] at nope: `nope` is not defined
    "#]],
    );
}
