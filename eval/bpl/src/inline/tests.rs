//! Random array programs give the same results, output and errors whether their calls are fused or made one by one.
//!
//! Their numbers are small multiples of a quarter, so that sums are exact in any order.

use burin_array::Value;
use burin_eval_core::{Capture, Interrupt, Setup, stack};
use burin_primitives::fuse::{Fuser, Fusion, Route};
use fastrand::Rng;

use crate::Interpreter;

/// Each array has the shape `s`, but for the vectors.
const SETUP: &str = "n←×/s ⋄ i←s⍴¯5ₓ+11ₓ|7ₓ×⍳⌊n ⋄ m←s⍴0.25×9|⍳n ⋄ b←m>1 ⋄ w←(↑⌽s)⍴2 ¯1 0 ⋄ h←(↑s)⍴1 2ₓ ⋄ total←0";

const SHAPES: &str = "[3;4] [5;5] [4;1] [2;3;3] [70;3] [9;70] [40;40] [70;20]";

#[test]
fn fused_and_separate_calls_agree() {
    on_big_stack(|| {
        let mut fused = 0;
        for seed in 0..130 {
            // The usual route fuses only large arrays, and has loops of its own for them.
            let (route, shapes) = if seed < 120 { (Route::Always, SHAPES) } else { (Route::Auto, "[95;90]") };
            let program = Generator(Rng::with_seed(seed)).program(shapes);
            let ((wanted, _), (got, log)) = (run(Route::Never, &program), run(route, &program));
            for ((got, wanted), input) in got.iter().zip(&wanted).zip(&program) {
                assert_eq!(got, wanted, "seed {seed}: {input}, in\n{}", program.join("\n"));
            }
            fused += log.iter().filter(|it| it.declined.is_none()).count();
        }
        assert!(fused > 200, "only {fused} chains were fused");
    });
}

#[test]
fn fusion_reaches_through_functions_and_rearrangements() {
    on_big_stack(|| {
        for (code, glyphs) in [
            ("{d←⍵-1 ⋄ +/d×d}x", "-×+/"),
            ("(+/÷≢)2×x", "×+/÷"),
            ("(1↓x)-¯1↓x", "↓↓-"),
            ("x+1⌽x", "⌽+"),
            ("(+/3↕x)÷3", "↕+/÷"),
            ("{1+⍵×⍵}¨x", "×+"),
            ("{e←*⍵-⌈/⍵ ⋄ e÷+/e}⍤1⊢100 100⍴x", "⌈/-*+/÷"),
            ("{+/,⍵}⌺3 3⊢100 100⍴x", "↕+/"),
        ] {
            assert_eq!(explained(code), [(glyphs.into(), None)], "{code}");
        }
    });
}

#[test]
fn a_dfn_that_is_not_followed_says_why() {
    on_big_stack(|| {
        for (dfn, why) in [
            ("{⍵<1?0;⍵}", "a predicate on the items of an argument"),
            ("{total+←⍵}", "a write or an effect"),
            ("{+/+\\⍵×x}", "temporary arrays that would be too large"),
        ] {
            assert_eq!(explained(&format!("{dfn}¨200↑x"))[0], (dfn.into(), Some(why)));
        }
    });
}

fn explained(code: &str) -> Vec<(String, Option<&'static str>)> {
    let (_, log) = run(Route::Auto, &["x←1e4⍴1 2 3 ⋄ total←0".into(), format!("_←{code}")]);
    log.into_iter().map(|it| (it.glyphs, it.declined)).collect()
}

fn on_big_stack(test: fn()) {
    stack::run(test).unwrap();
}

/// What each input prints and gives, and what was fused.
fn run(route: Route, inputs: &[String]) -> (Vec<String>, Vec<Fusion>) {
    let host = Capture::default();
    let mut interpreter = Interpreter::new(Setup::new(host.clone(), Interrupt::default()));
    interpreter.fuser = Fuser::new(route);
    let (mut shown, mut log) = (Vec::new(), Vec::new());
    for input in inputs {
        interpreter.fuser.log = Some(Vec::new());
        let outcome = match interpreter.run("<test>", input, false) {
            Ok(value) => format!("{:?}", value.map(|it| (it.type_of(), it.layout().clone(), items(&it)))),
            Err(error) => format!("{error} at {:?}", error.sites.iter().map(|it| &it.range).collect::<Vec<_>>()),
        };
        shown.push(host.take().into_iter().map(|output| output.text).chain([outcome]).collect());
        log.extend(interpreter.fuser.log.take().unwrap_or_default());
    }
    (shown, log)
}

/// Nine digits of each number, which hides the sign of zero and the rounding of large products.
fn items(value: &Value) -> Vec<String> {
    let item = |it: Value| match it.as_complex() {
        Some(number) if it.is_atom() => format!("{:.8e} {:.8e}", number.re + 0.0, number.im + 0.0),
        _ if it.is_atom() => format!("{it:?}"),
        _ => format!("{:?} {:?}", it.layout(), items(&it)),
    };
    value.items().map(item).collect()
}

struct Generator(Rng);

impl Generator {
    fn program(&mut self, shapes: &str) -> Vec<String> {
        let settings = self.pick(r#"1 1 1 1 •prefs["kinds":"static"] •prefs["mathish":$f]"#);
        let shape = self.pick(shapes);
        let keys = if shape == "[3;4]" && self.0.bool() { r#"m←"a" "b" "c":m"# } else { "0" };
        let helper = format!("g←{{{}}}", self.term(2, "⍵ ⍵ 2").replace('g', "-"));
        let mut inputs = vec![format!("_←{settings}"), format!("s←{shape} ⋄ {SETUP} ⋄ {keys}"), helper + " ⋄ 0"];
        for _ in 0..6 {
            let (x, y) = (self.pick("m i b"), self.pick("m m i b"));
            inputs.push(match self.0.u8(..13) {
                0 | 1 => self.term(4, "m m i b h 2 0.5 3ₓ"),
                2 => format!("{x}{}{y}", self.dfn("⍺ ⍵ ⍵ h 2")),
                3 | 4 => format!("{}⍤1⊢{y}", self.dfn("⍵ ⍵ ⍵ w 2")),
                5 => format!("{x}{}⍤{}⊢{y}", self.dfn("⍺ ⍵ 3ₓ"), self.pick("[1] [1;0] [0;1] [2;1] [¯1]")),
                6 => format!("{x}{}¨{y}", self.dfn("⍺ ⍵ ⍵ 2")),
                7 => format!("h{}⊗w", self.dfn("⍺ ⍵ 0.5")),
                8 => format!("{}⌺{}⊢{y}", self.dfn("⍵ ⍵ 2"), self.pick("[3] [1;3] [3;3]")),
                9 => format!("(3|⍳≢{y}){}⌸{}", self.dfn("⍺ ⍵ (+⌿⍵) (⌈⌿⍵) (≢⍵) (≢⍵)"), self.pick("m i h")),
                10 => {
                    let (f, values) = (self.pick("+ - × ⌈ ⌊"), self.pick("2 3ₓ $t (5⍴m) (5⍴i) (5⍴b)"));
                    format!("t←,{y} ⋄ kept←t ⋄ t.[[0 2 0 ¯1 0]]{f}←{values} ⋄ [t kept]")
                }
                11 => format!("{{[({}) ({})]}}⍤1⊢{y}", self.pick("+/⍵ ↑⍵ ≢⍵"), self.pick("⌈/⍵ ⍵₀ ∨/⍵>0 ⍵")),
                _ => format!("({}){y}", self.pick("⊢-+/ +/÷≢ ⌽+⊢ -∘⌽ ×⍨ |↣⌈ +↢⊖ <⍤1 ⍋⍤1 ⍒⍤1 (⊢⍳⌈/)⍤1")),
            });
        }
        inputs.push("total".into());
        inputs
    }

    fn dfn(&mut self, names: &str) -> String {
        let (first, last) = (self.term(2, names), self.term(2, &format!("{names} t t")));
        match self.0.u8(..12) {
            0 => format!("{{t←{first} ⋄ total+←1 ⋄ {last}}}"),
            1 => format!("{{t←{first} ⋄ 2<≢⍵?{last};t}}"),
            2 => format!("{{t←{first} ⋄ {{⍵+t}}{last}}}"),
            3..8 => format!("{{t←{first} ⋄ {last}}}"),
            _ => format!("{{{first}}}"),
        }
    }

    fn term(&mut self, depth: usize, names: &str) -> String {
        if depth == 0 {
            return self.pick(names).into();
        }
        let y = self.term(depth - 1, names);
        match self.0.u8(..20) {
            0..9 => format!("({}){}({y})", self.term(depth - 1, names), self.pick("+ + - - × ⌈ ⌊ < = ⊣ ⊢")),
            9..11 => format!("{}({y})", self.pick("- | ⌊ ⊼ g g")),
            11..14 => format!("{}({y})", self.pick("1⌽ ¯2⌽ 1⊖ ⌽ ⊖ 1↓ ¯1↓ 2↑ ¯3↑ [1;¯1]↓ , ↑")),
            14..17 => format!("{}({y})", self.pick("+/ +/ ⌈/ ⌊⌿ +⌿ -/ +/, +/2↕ ⌈/9↕ +/17↕ w+.×⍨(≢w)↕, +\\ ≢")),
            17 => format!("{}({y})", self.pick("~ √⊼ √-⊼ < ⍋ 1, w+.× ⍉")),
            18 => format!("({y}){}", self.pick("² ₀ ₓ +.×w")),
            _ => y,
        }
    }

    fn pick<'a>(&mut self, words: &'a str) -> &'a str {
        let words: Vec<_> = words.split(' ').collect();
        words[self.0.usize(..words.len())]
    }
}
