//! The tree and the errors for particular texts.

use burin_syntax_bpl::{Options, SyntaxElement, SyntaxKind, parse};
use expect_test::{Expect, expect};

/// Shows each text on one line, with its errors under it. A node that holds only one thing shows as that thing.
fn check(texts: &[&str], expected: Expect) {
    let mut shown = String::new();
    for text in texts {
        let parsed = parse(text, Options { hanzi: false, file: true });
        shown += &format!("{}\n", show(parsed.syntax().into()));
        for error in &parsed.errors {
            shown += &format!("  {:?} at {}: {}\n", error.fault, &text[error.range], error.message);
        }
    }
    expected.assert_eq(&shown);
}

fn show(element: SyntaxElement) -> String {
    let SyntaxElement::Node(node) = element else {
        return element.to_string().replace('\n', "⏎").replace('\r', "␍");
    };
    let parts: Vec<_> = node.children_with_tokens().filter(|it| !it.kind().is_trivia()).map(show).collect();
    match &parts[..] {
        [only] if node.kind() != SyntaxKind::Error => only.clone(),
        _ => format!("{:?}‹{}›", node.kind(), parts.join(" ")),
    }
}

#[test]
fn spaces_make_runs_and_literals_make_strands() {
    check(
        &["1+2 × 3+4", "4 5+1", "k 1 \"ab\" ⍬", "1 3² 4", "f⍣2⁝5", "1\"a\" 2", "1+x←2 × 3", "x⌽←"],
        expect![[r#"
        Expression‹Run‹1 + 2› × Run‹3 + 4››
        Run‹Strand‹4 5› + 1›
        Expression‹k Strand‹1 "ab" ⍬››
        Strand‹1 3 ² 4›
        Run‹f ⍣ 2 ⁝ 5›
        Run‹1 Strand‹"a" 2››
        Expression‹Run‹1 + x› Assignment‹← Expression‹2 × 3›››
        Expression‹Run‹x ⌽› ←›
    "#]],
    );
}

#[test]
fn names_end_at_digits_unless_an_underscore_quotes_them() {
    check(
        &["n4", "p_12q+k_+", "[_ x]←_", "T.x2", "•ucs65", "a_ "],
        expect![[r#"
        Run‹n 4›
        Run‹p_12q + k_+›
        Expression‹List‹[ _ x ]› Assignment‹← _››
        Term‹T Field‹. x2››
        Run‹•ucs 65›
        a_
          Syntax at a_: `_` pulls the next character into the name, but none follows
    "#]],
    );
}

#[test]
fn numbers_take_only_what_continues_them() {
    check(
        &["¯1.5e¯3ₛ", "1e+3", "1j¯2×2r6", ".5.5", "3ₑk", "12ᵣ+3ᵣk", "1.5r2", "1r0", "1ₓ₃", "¯x"],
        expect![[r#"
        ¯1.5e¯3ₛ
        Run‹1 e + 3›
        Run‹1j¯2 × 2r6›
        Run‹.5 .5›
        Term‹3 Join‹ₑ k››
        Run‹12ᵣ + Term‹3 Join‹ᵣ k›››
        1.5r2
          Syntax at 1.5r2: both parts of a rational must be written as integers, as in `1r3`
        1r0
          Domain at 1r0: a rational's denominator can't be zero
        1ₓ₃
          Syntax at 1ₓ₃: a fixed integer has 1, 2, 4 or 8 bytes: write `ₓ₁`, `ₓ₂`, `ₓ₄` or `ₓ₈`
        Run‹¯ x›
          Syntax at ¯: `¯` is the sign of a number: use `-` to negate anything else
    "#]],
    );
}

#[test]
fn text_has_no_escapes_but_a_doubled_quote() {
    check(
        &["''','a'", "''", "\"a\"\"b⍝\nc\"", "'ab'", "$true"],
        expect![[r#"
        Run‹''' , 'a'›
        ''
        "a""b⍝⏎c"
        'ab'
          Syntax at 'ab': single quotes hold exactly one character: write a string in double quotes
        $true
          Syntax at $true: the only `$` forms are `$t`, `$f`, `$n`, `$m`, `$a`, `$d` and `$e`
    "#]],
    );
}

#[test]
fn postfix_forms_belong_to_their_term() {
    check(
        &["m₁ ₀²", "[m₁ ₀ 1]", "T.a.[0].(b)", "+.×", "1+2 ²", "x₀ⱼy₁²", "xₑyⱼz", "xⱼyₑz", "1÷ᵣ2", "xⱼ y"],
        expect![[r#"
        Term‹m Subscripts‹₁ ₀› ²›
        List‹[ Term‹m Subscripts‹₁ ₀›› 1 ]›
        Term‹T Field‹. a› Index‹. List‹[ 0 ]›› Scope‹. Group‹( b )›››
        Run‹+ . ×›
        Expression‹Run‹1 + 2› ²›
        Term‹x ₀ Join‹ⱼ Term‹y ₁›› ²›
        Term‹x Join‹ₑ y› Join‹ⱼ z››
        Term‹x Join‹ⱼ Term‹y Join‹ₑ z››››
        Run‹1 Term‹÷ ᵣ› 2›
        Expression‹Term‹x Error‹ⱼ›› y›
          Syntax at ⱼ: `ⱼ` must touch a subject on each side, as in `xⱼy`
    "#]],
    );
}

#[test]
fn brackets_hold_items_or_rows() {
    check(
        &[
            "[1 2]",
            "[1 2;3]",
            "[1 2⋄3⋄]",
            "(1\n\n2)",
            "[\na;\nb\n]",
            "[\"k\":1+1 n: :]",
            "[\"k\":f x;\"j\" : f x]",
            "[1;]",
            "[1;2⋄3]",
            "[⋄1]",
            "()",
        ],
        expect![[r#"
        List‹[ 1 2 ]›
        List‹[ Strand‹1 2› ; 3 ]›
        Cells‹[ Row‹1 2› ⋄ 3 ⋄ ]›
        Rows‹( 1 2 )›
        List‹[ a ; b ]›
        List‹[ Item‹Key‹"k" :› Run‹1 + 1›› Key‹n :› : ]›
        List‹[ Expression‹Run‹"k" : f› x› ; Item‹Key‹"j" :› Expression‹f x›› ]›
        List‹[ 1 ; ]›
          Syntax at ;: `;` needs an item on each side
        Cells‹[ Row‹1 Error‹;› 2› ⋄ 3 ]›
          Syntax at ;: `;` can't separate items in brackets that have rows
        Cells‹[ ⋄ 1 ]›
          Syntax at ⋄: there is no row before this `⋄`
        Group‹( )›
          Syntax at (): `()` holds nothing: the empty vector is `⍬`
    "#]],
    );
}

#[test]
fn dfns_hold_bodies_of_statements() {
    check(
        &["{}", "{a←⍵ ⋄ a>0?a;-a}", "{\n ⍵?\n 1;\n 0\n}", "{∞::0 ⋄ ⍵}", "{1;2}", "{?1}", "{(⍵?1)}"],
        expect![[r#"
        Dfn‹{ }›
        Dfn‹{ Body‹Expression‹a Assignment‹← ⍵›› ⋄ Predicate‹Run‹a > 0› ?› a› ; Run‹- a› }›
        Dfn‹{ Body‹Predicate‹⍵ ?› 1› ; 0 }›
        Dfn‹{ Body‹Guard‹∞ :: 0› ⋄ ⍵› }›
        Dfn‹{ 1 ; 2 }›
          Syntax at ;: the body before this `;` has no predicate, so the bodies after it can never run
        Dfn‹{ Body‹? 1› }›
          Syntax at ?: `?` needs a condition before it
        Dfn‹{ Group‹( Run‹⍵ Error‹?› 1› )› }›
          Syntax at ?: `?` only ends a predicate in a dfn; the glyph for random numbers is `¿`
    "#]],
    );
}

#[test]
fn a_file_may_start_with_a_mark_and_use_any_line_ending() {
    check(
        &["\u{feff}#!/usr/bin/env burin\r\n1\u{a0}+\t2\r3\n"],
        expect![[r#"
        Root‹Expression‹1 + 2› 3›
    "#]],
    );
}

#[test]
fn an_unclosed_bracket_or_string_spoils_one_statement() {
    check(
        &["a←(1+2\nb←(3)", "f←{\n  ⍵+1\ng←{⍵}", "{(⍵+1} 2", "(1+2] × 3", "1+2)", "a←\"x\nb←\"y\"\nc←\"z\"", "（1+2)"],
        expect![[r#"
        Root‹Expression‹a Assignment‹← Group‹( Run‹1 + 2›››› Expression‹b Assignment‹← Group‹( 3 )››››
          Syntax at (: this `(` is never closed
        Root‹Expression‹f Assignment‹← Dfn‹{ Run‹⍵ + 1›››› Expression‹g Assignment‹← Dfn‹{ ⍵ }››››
          Syntax at {: this `{` is never closed
        Expression‹Dfn‹{ Group‹( Run‹⍵ + 1›› }› 2›
          Syntax at (: this `(` is never closed
        Expression‹Group‹( Run‹1 + 2› ]› × 3›
          Syntax at ]: `]` can't close `(`
        Run‹1 + 2 Error‹)››
          Syntax at ): this `)` closes nothing
        Root‹Expression‹a Assignment‹← "x›› Expression‹b Assignment‹← "y"›› Expression‹c Assignment‹← "z"›››
          Syntax at "x: this string has no closing `"`
        Run‹（ 1 + 2 Error‹)››
          Syntax at ): this `)` closes nothing; `（` (U+FF08) only looks like `(`
    "#]],
    );
}
