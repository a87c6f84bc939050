//! What inference knows of the last statement of a program.

use burin_analysis_bpl::analyse;
use expect_test::{Expect, expect};

fn check(programs: &[&str], expected: Expect) {
    let infer = |text: &&str| {
        let (db, file) = crate::open(text);
        format!("{text:44} {}\n", analyse(&db, file).statements.last().unwrap().reading().result())
    };
    expected.assert_eq(&programs.iter().map(infer).collect::<String>());
}

#[test]
fn shapes_follow_from_small_constants() {
    check(
        &[
            "n←2 ⋄ [n n+1]⍴0",
            "⍴⍉2 3⍴⍳6",
            "1↓⍳≢\"abcd\"",
            "[1 2⋄3 4]⍪5 6",
            "3↕⍳8",
            "v←¿9⍴0 ⋄ (v>0.5)#v",
            "(3 4⍴0).[: [0 1]]",
        ],
        expect![[r#"
        n←2 ⋄ [n n+1]⍴0                              float matrix [2 3]
        ⍴⍉2 3⍴⍳6                                     integer vector [2] = 3 2
        1↓⍳≢"abcd"                                   integer vector [3]
        [1 2⋄3 4]⍪5 6                                float matrix [3 2]
        3↕⍳8                                         float matrix [6 3]
        v←¿9⍴0 ⋄ (v>0.5)#v                           numeric vector [?]
        (3 4⍴0).[: [0 1]]                            float matrix [3 2]
    "#]],
    );
}

#[test]
fn keys_and_axis_names_agree_as_they_do_in_arrays() {
    check(
        &[
            "[\"p\":1 \"q\":2]+[\"q\":3 \"s\":4]",
            "(⍳[\"i\":2])×⍳[\"j\":3]",
            "+/⍠\"j\" [\"i\":2 \"j\":3]⍴0",
            "T←[\"a\":\"xy\"] ⋄ T.b←1 ⋄ T",
            "T←[\"p\":2 \"q\":[3 4]] ⋄ T.(p×q)",
        ],
        expect![[r#"
        ["p":1 "q":2]+["q":3 "s":4]                  record [3] with keys "p" "q" "s"
        (⍳["i":2])×⍳["j":3]                          float matrix ["i":2 "j":3]
        +/⍠"j" ["i":2 "j":3]⍴0                       float vector ["i":2]
        T←["a":"xy"] ⋄ T.b←1 ⋄ T                     record [2] with keys "a" "b"
        T←["p":2 "q":[3 4]] ⋄ T.(p×q)                float vector [2] = 6 8
    "#]],
    );
}

#[test]
fn trains_operators_and_dfns_are_followed() {
    check(
        &[
            "+/÷≢ 2 4 9",
            "(⍳2)×⊗⍳3",
            "(2 3⍴1)+.×3 4⍴1",
            "+/⍤1⊢2 3⍴1",
            "≢¨\"ab\" \"cde\"",
            "twice←{⍶ ⍶ ⍵} ⋄ (1↓)twice ⍳5",
            "{⍵<0?\"minus\";⍵}¯1",
            "{⍺←2 ⋄ ⍺⍴⍵}0",
            "{⍵+1}⍣100⊢⍳3",
            "6 [+ - 0] 2",
        ],
        expect![[r#"
        +/÷≢ 2 4 9                                   float
        (⍳2)×⊗⍳3                                     float matrix [2 3]
        (2 3⍴1)+.×3 4⍴1                              float matrix [2 4]
        +/⍤1⊢2 3⍴1                                   float vector [2]
        ≢¨"ab" "cde"                                 integer vector [2] = 2 3
        twice←{⍶ ⍶ ⍵} ⋄ (1↓)twice ⍳5                 float vector [3]
        {⍵<0?"minus";⍵}¯1                            string [5] = "minus"
        {⍺←2 ⋄ ⍺⍴⍵}0                                 float vector [2]
        {⍵+1}⍣100⊢⍳3                                 float vector [3]
        6 [+ - 0] 2                                  float vector [3] = 8 4 0
    "#]],
    );
}

#[test]
fn what_can_change_unseen_is_not_claimed() {
    check(
        &["v←1 2 ⋄ {v,←⍵}3 ⋄ v", "v←1 ⋄ ⍎\"v←1 2\" ⋄ v", "{⍵=0?1;∇⍵-1}3", "f←⍎\"-\" ⋄ f 2", "{⍵>0?1;1 2}¿2"],
        expect![[r#"
        v←1 2 ⋄ {v,←⍵}3 ⋄ v                          value
        v←1 ⋄ ⍎"v←1 2" ⋄ v                           unknown
        {⍵=0?1;∇⍵-1}3                                unknown
        f←⍎"-" ⋄ f 2                                 unknown
        {⍵>0?1;1 2}¿2                                float value
    "#]],
    );
}
