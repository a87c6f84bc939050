//! Colours, hints, selections and hovers.

use burin_glyphs::bpl::Primitive;
use burin_ide_bpl::Bpl;
use burin_ide_core::{Edit, FileRange, HintKind, Language, TextRange, TextSize};
use burin_keyboards::Settings;
use expect_test::expect;

use crate::Fixture;

#[test]
fn a_name_has_the_colour_of_what_it_holds_there() {
    let it = Fixture::new("f←1 ⋄ f←- ⋄ each←¨ ⋄ on←{⍶⍹⍵} ⋄ r←[\"g\":f \"n\":2] ⋄ r.g each r.n ⍝ c");
    let highlights =
        Bpl.highlights(&it.db, it.at.file).into_iter().filter(|found| !"←⋄".contains(&it.text()[found.range]));
    let shown = highlights.map(|found| {
        format!("{}={:?}{}", &it.text()[found.range], found.role, if found.is_definition { "!" } else { "" })
    });
    let expected = "f=Value! 1=Number f=Function! -=Function each=MonadicOperator! ¨=MonadicOperator \
        on=DyadicOperator! ⍶=Argument ⍹=Argument ⍵=Argument \
        r=Value! \"g\"=String :=Function f=Function \"n\"=String :=Function 2=Number \
        r=Value g=Function each=MonadicOperator r=Value n=Field ⍝ c=Comment";
    assert_eq!(shown.collect::<Vec<_>>().join(" "), expected);
}

#[track_caller]
fn check_hints(text: &str, expected: &str) {
    let it = Fixture::new(text);
    let hints = Bpl.hints(&it.db, FileRange { file: it.at.file, range: TextRange::up_to(TextSize::of(text)) });
    let shown = hints.iter().map(|hint| {
        let text = if hint.kind == HintKind::Shape {
            format!(" ‹{}›", hint.label)
        } else {
            hint.label.replace('(', "‹").replace(')', "›")
        };
        Edit { range: TextRange::empty(hint.offset), text }
    });
    assert_eq!(Edit::apply(text, &shown.collect::<Vec<_>>()), expected);
}

#[test]
fn shapes_are_hinted_unless_they_are_written_out() {
    check_hints("m←2 3⍴⍳6\nv←1 2\nn←≢m\nf←{s←+/m}", "m←2 3⍴⍳6 ‹shape [2 3]›\nv←1 2\nn←≢m\nf←{s←+/m ‹shape [2]›}");
}

#[test]
fn groupings_are_hinted_where_no_bracket_shows_them() {
    check_hints("1+2 × 3-4", "‹1+2› × ‹3-4›");
    check_hints("2×3+ 4", "‹2×3+› 4");
    check_hints("p←1 ⋄ p p + 10", "p←1 ⋄ p ‹p + 10›");
    check_hints("+/⍤1 2 [1 2⋄3 4]", "+/⍤‹1 2› [1 2⋄3 4]");
    for plain in ["2×3+4", "(1+2)×3-4", "(+/÷≢)1 2", "mean←+/÷≢", "unknown 1+2 × 3"] {
        check_hints(plain, plain);
    }
}

fn selections(text: &str) -> String {
    let it = Fixture::new(text);
    Bpl.selections(&it.db, it.at).iter().map(|&range| &it.text()[range]).collect::<Vec<_>>().join(" | ")
}

#[test]
fn a_selection_widens_along_the_bound_tree() {
    expect!["⍵ | ⍺+⍵ | 2×⍺+⍵ | (2×⍺+⍵) | (2×⍺+⍵) - 1 | ⍺ (2×⍺+⍵) - 1 | {⍺ (2×⍺+⍵) - 1} | f←{⍺ (2×⍺+⍵) - 1}"]
        .assert_eq(&selections("f←{⍺ (2×⍺+‸⍵) - 1}"));
    expect!["/ | +/ | +/÷≢ | +/÷≢ 1 2"].assert_eq(&selections("+‸/÷≢ 1 2"));
}

#[test]
fn the_runs_are_those_of_the_innermost_statement() {
    let runs = |text| {
        let it = Fixture::new(text);
        it.marked(&Bpl.runs(&it.db, it.at).into_iter().map(|run| (it.at.file, run)).collect::<Vec<_>>())
    };
    assert_eq!(runs("f←{x←⍵+1 ‸× (2 - 1)} 1"), "f←{x←«⍵+1» «×» «(2 - 1)»} 1");
    assert_eq!(runs("‸x←1 2+3"), "x←1 2+3");
}

fn hover(text: &str) -> String {
    let it = Fixture::new(text);
    Bpl.hover(&it.db, it.at, &Settings::default()).map(|it| it.markdown).unwrap_or_default()
}

#[test]
fn a_glyph_has_its_meaning_its_keys_its_shapes_and_its_statement() {
    expect![[r#"
        `X⍴Y` **reshape**

        `S⍴Y` lays out the items of `Y` in the shape `S`, repeating them or stopping early as needed.

        Type it with `` `rho `` or `Alt+r`.

        - Left of `⍴`: `float vector [2] = 2 3`
        - Right of `⍴`: `float vector [6] = 1 2 3 4 5 6`
        - Result of `⍴`: `float matrix [2 3]`

        Read as
        ```bpl
        m←(2 3) ⍴ (1 + (⍳ 6))
        ```"#]]
    .assert_eq(&hover("m←2 3‸⍴1+⍳6"));
}

#[test]
fn the_meaning_is_that_of_the_valence_used() {
    let heading = |text| hover(text).lines().next().unwrap().to_owned();
    for monadic in ["‸-1", "‸-¨1 2", "(‸-×)1", "1 (‸-∘×) 2", "(‸-+⊢)1", "1+↢‸-2", "x←1 ⋄ x‸-←"]
    {
        assert_eq!(heading(monadic), "`-Y` **negate**", "{monadic}");
    }
    for dyadic in ["1‸-1", "‸-/1 2", "f←⊢‸-⊣", "f←1‸-", "1 (‸-+⊢) 2", "‸-⍨1", "x←1 ⋄ x‸-←1"]
    {
        assert_eq!(heading(dyadic), "`X-Y` **subtract**", "{dyadic}");
    }
    assert_eq!(heading("f←‸-"), "`-` **negate / subtract**");
}

#[test]
fn each_function_has_its_own_summary_for_each_valence() {
    let summary = |text: String| hover(&text).split("\n\n").nth(1).unwrap().to_owned();
    let has_both = |it: &Primitive| it.record().roles().len() == 2 && !"⊢⊣:".contains(it.glyph());
    for glyph in Primitive::ALL.into_iter().filter(has_both).map(Primitive::glyph) {
        let [monadic, dyadic] = [format!("{{‸{glyph}⍵}}"), format!("{{⍺‸{glyph}⍵}}")].map(summary);
        assert!(
            monadic.starts_with(&format!("`{glyph}")) && !dyadic.starts_with(&format!("`{glyph}")),
            "{monadic}\n{dyadic}"
        );
    }
}

#[test]
fn a_name_has_its_value_and_its_commented_definition() {
    expect![[r#"
        `twice`: `function`

        ```bpl
        ⍝ Doubles.
        twice←{2×⍵}
        ```

        - Right of `lib.twice`: `float vector [3] = 0 1 2`
        - Result of `lib.twice`: `float vector [3] = 0 2 4`

        Read as
        ```bpl
        lib.twice (⍳ 3)
        ```"#]]
    .assert_eq(&hover("lib←•load \"./lib.bpl\"\nlib.‸twice ⍳3\n⍝ lib.bpl\nx←1\n⍝ Doubles.\ntwice←{2×⍵}\n"));
    expect![[r#"
        `r`: `` record [1] with keys "`a`" ``

        Read as
        ```bpl
        r←["`a`":1]
        ```"#]]
    .assert_eq(&hover("‸r←[\"`a`\":1]"));
}

#[test]
fn comments_and_spaces_have_no_hover() {
    for text in ["1 ⍝ ‸⍳", "f←{\n  ⍝ ‸a\n}", "1 ‸ 2", "‸"] {
        assert_eq!(hover(text), "", "{text}");
    }
}

#[test]
fn no_position_in_unfinished_code_causes_a_panic() {
    let program = "\u{feff}⍝ é\r\n[a: k:b]←•load \"./x\"\nf←{⍺←𝕩_1 ⋄ ∞::$e.kind ⋄ ⍵>1?a.(b+.×⍵)₁ ₂;(2↑⍵)⌽←}\n\
        [\"x\":'''⋄1ⱼ2ₓ]•csv⁻¹ +/÷≢ 1";
    for (end, _) in program.char_indices() {
        let it = Fixture::new(&program[..end]);
        let (db, file) = (&it.db, it.at.file);
        assert!(Bpl.highlights(db, file).is_sorted_by(|a, b| a.range.end() <= b.range.start()));
        _ = (Bpl.symbols(db, file), Bpl.folds(db, file));
        for offset in (end.saturating_sub(24)..=end).filter(|&at| program.is_char_boundary(at)) {
            let at = burin_ide_core::FilePosition { file, offset: TextSize::new(offset as u32) };
            let rest = FileRange { file, range: TextRange::new(at.offset, TextSize::of(it.text())) };
            assert!(Bpl.selections(db, at).is_sorted_by(|inner, outer| outer.contains_range(*inner)));
            _ = (Bpl.hover(db, at, &Settings::default()), Bpl.runs(db, at), Bpl.hints(db, rest));
            _ = (Bpl.definitions(db, at), Bpl.references(db, at, &Vec::new), Bpl.rename(db, at, "z", &Vec::new));
            _ = (Bpl.completions(db, at), Bpl.signatures(db, at), Bpl.refactorings(db, rest, &Vec::new));
        }
    }
}

#[track_caller]
fn check_names(text: &str, expected: &str) {
    let it = Fixture::new(text);
    let names = Bpl.glyph_names(&it.db, FileRange { file: it.at.file, range: TextRange::up_to(TextSize::of(text)) });
    let shown: Vec<_> = names.iter().map(|name| format!("{} {}", &text[name.range], name.name)).collect();
    assert_eq!(shown.join(", "), expected);
}

#[test]
fn a_glyph_is_named_for_the_valence_used() {
    check_names("v←(⍳3)⍳-2", "← assign, ⍳ indices, ⍳ index of, - negate");
    check_names("+/÷≢ 2 4 9", "+ add, / reduce, ÷ divide, ≢ tally");
    check_names("f←⍳ ⍝ ⍴\n{⍵³}\"+\"", "← assign, ⍳ indices / index of, ⍵ right argument, ³ power");
}

#[track_caller]
fn check_tree(marked: &str, expected: &str) {
    fn written(node: &burin_ide_core::Node) -> String {
        let label = if node.label.is_empty() { node.name.clone().unwrap() } else { node.label.clone() };
        let children: Vec<_> = node.children.iter().map(written).collect();
        if children.is_empty() { label } else { format!("{label}‹{}›", children.join(", ")) }
    }
    let it = Fixture::new(marked);
    assert_eq!(written(&Bpl.tree(&it.db, it.at).unwrap()), expected);
}

#[test]
fn a_statement_is_the_tree_that_runs() {
    check_tree("x←2×3 + 4", "x←‹+‹×‹2, 3›, 4››");
    check_tree("2×3 +4", "list‹×‹2, 3›, +‹4››");
    check_tree("+/÷≢ 2 4 9", "call‹fork‹+/, ÷, ≢›, 2 4 9›");
    check_tree("+/÷≢2 4 9", "+/‹÷‹≢‹2 4 9›››");
    check_tree("(2×)¨(⍳3)²", "call‹¨‹bind‹2, ×››, ²‹⍳‹3›››");
    check_tree("f←{1+‸⍵}", "+‹1, ⍵›");
}
