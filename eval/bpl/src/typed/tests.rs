//! Random dfns give the same results, writes, output and errors whether they are compiled or interpreted.
//!
//! They use no function such as sine, whose last bit may differ between a vector kernel and a call on an atom.

use burin_eval_core::{Capture, Interrupt, STACK_SIZE, Setup};
use burin_primitives::fuse::{Fuser, Route};
use fastrand::Rng;

use crate::Interpreter;

const NUMBERS: &str = "0 1 2 ¯3 7 0.5 ¯2.5 1e18 ∞ $n 1.000000000000001 0ₓ 1ₓ 3ₓ ¯7ₓ 300ₓ 9223372036854775807ₓ $t $f";
const RARE: &str = "200ₓ₁ ¯5ₓ₂ 7ₓ₄ 2ₓ₈ 1.5ₛ 0.1ₛ 2ₕ 'a' 1ᵣ3 (↑[2]) (↑[4]ₓ) [1;2] [3;¯4]ₓ";

const SETUP: &str = "total←↑0 0 ⋄ k←2ₓ ⋄ floats←0.5×⍳12 ⋄ whole←⍳12ₓ ⋄ grid←3 4⍴⍳12ₓ ⋄ kept←whole ⋄ half←÷↢2";
const STATE: &str = "[total k floats whole grid kept]";

#[test]
fn compiled_and_interpreted_dfns_agree() {
    on_big_stack(|| {
        let mut compiled = 0;
        for seed in 0..150 {
            let program = Generator(Rng::with_seed(seed)).program();
            let (wanted, _) = run(Route::Never, &program);
            let (got, was_compiled) = run(Route::Always, &program);
            assert_eq!(got, wanted, "seed {seed}:\n{}", program.join("\n"));
            compiled += usize::from(was_compiled);
        }
        assert!(compiled > 75, "only {compiled} programs were compiled");
    });
}

#[test]
fn code_is_freed_with_its_dfn() {
    on_big_stack(|| {
        let mut interpreter = interpreter(Route::Always, Capture::default());
        let f = interpreter.run("<test>", "g←{⍵=0?0;f ⍵-1} ⋄ f←{1+g ⍵} ⋄ f 3 ⋄ f", false).unwrap().unwrap();
        let Some(crate::function::Form::Dfn(closure)) = crate::function::form(&f) else { panic!("f is a dfn") };
        let unit = std::rc::Rc::downgrade(&closure.body.typed.units.borrow()[0]);
        assert!(unit.upgrade().unwrap().program.is_some());
        drop(f);
        interpreter.run("<test>", "f←0", false).unwrap();
        assert!(unit.upgrade().is_none());
    });
}

fn on_big_stack(test: fn()) {
    std::thread::Builder::new().stack_size(STACK_SIZE).spawn(test).unwrap().join().unwrap();
}

fn interpreter(route: Route, host: Capture) -> Interpreter {
    let mut interpreter = Interpreter::new(Setup::new(host, Interrupt::default()));
    (interpreter.fuser, interpreter.verdicts) = (Fuser::new(route), Some(Vec::new()));
    interpreter
}

/// All that the inputs show, and whether any dfn was compiled.
fn run(route: Route, inputs: &[String]) -> (Vec<String>, bool) {
    let (host, mut shown) = (Capture::default(), Vec::new());
    let mut interpreter = interpreter(route, host.clone());
    interpreter.style.precision = None;
    for input in inputs {
        let outcome = interpreter.run("<test>", input, true);
        shown.extend(host.take().into_iter().map(|output| output.text));
        shown.push(match outcome {
            Ok(value) => format!("{:?}", value.map(|it| it.type_of())),
            Err(error) => format!("{error} at {:?}", error.sites.iter().map(|it| &it.range).collect::<Vec<_>>()),
        });
    }
    (shown, interpreter.verdicts.iter().flatten().any(|it| it.is_compiled))
}

struct Generator(Rng);

impl Generator {
    fn program(&mut self) -> Vec<String> {
        let settings = self.pick(r#"1 1 1 1 •prefs["kinds":"static"] •prefs["mathish":$f]"#).to_string();
        let helper = format!("g←{{{}?{};{}}}", self.test(1, "⍵ ⍵ k"), self.term(1, "⍵"), self.term(2, "⍵ k"));
        let mut inputs = vec![format!("_←{settings}"), SETUP.into(), helper, format!("f←{}", self.dfn())];
        for _ in 0..4 {
            let (x, y) = (self.literal(), self.literal());
            inputs.push(match self.0.u8(..8) {
                0 => format!("({x})f¨⍳5"),
                1 => format!("({x})f¨⍳5ₓ"),
                2 => format!("({y})f/⌽⍳4ₓ"),
                3 => "f\\3 1 2 0".into(),
                4 => format!("2(f⍣3)⁝({y})"),
                _ => format!("({})f({y})", self.pick("0 1 3 5 2ₓ 4ₓ")),
            });
            inputs.push(STATE.into());
        }
        inputs
    }

    /// Any recursion counts `⍺` down from a small number, so it ends.
    fn dfn(&mut self) -> String {
        let (names, next) = ("⍺ ⍵ ⍵ a k total", self.term(2, "⍺ ⍵ ⍵ a"));
        let statements: Vec<_> = (0..self.0.usize(..3)).map(|_| self.effect(names)).collect();
        let (first, last) = (self.term(2, "⍺ ⍵"), self.term(2, names));
        let ending = match self.0.u8(..4) {
            0 => format!("(⍺>0)∧⍺<6?(⍺-1)∇{next};{last}"),
            1 => format!("(⍺>0)∧⍺<6?a+(⍺-1ₓ)∇{next};{last}"),
            2 => format!("{}?{last};{}", self.test(1, names), self.effect(names)),
            _ => last,
        };
        format!("{{a←{first} ⋄ {} ⋄ {ending}}}", statements.join(" ⋄ "))
    }

    fn effect(&mut self, names: &str) -> String {
        let (value, at) = (self.term(1, names), self.pick("⍺ ⍺ 0 ¯1ₓ k ⍵"));
        match self.0.u8(..12) {
            0 | 1 => format!("total+←{value}"),
            2 => format!("k←{value}"),
            3 => "k+←1ₓ".into(),
            4 | 5 => format!("floats.[{at}]←0.5×{value}"),
            6 | 7 => format!("whole.[{at}]+←⌊{value}"),
            8 => format!("grid.[{at} 1]×←3ₓ"),
            9 => format!("[a b]←[({value}) ⍵]"),
            10 => format!("a-←{value}"),
            _ => format!("⎕←{value}"),
        }
    }

    fn test(&mut self, depth: u8, names: &str) -> String {
        format!("({}){}{}", self.term(depth, names), self.pick("= ≠ < ≤ > ≥"), self.term(depth, names))
    }

    fn term(&mut self, depth: u8, names: &str) -> String {
        let Some(less) = depth.checked_sub(1) else {
            return if self.0.u8(..3) == 0 { self.literal() } else { self.pick(names).into() };
        };
        let y = self.term(less, names);
        match self.0.u8(..16) {
            0..=6 => format!("({}){}{y}", self.term(less, names), self.pick("+ + - - × × ÷ ÷ | | ⌊ ⌈ π ÷ₓ ⊣ -⍨")),
            7..=9 => format!("{}({y})", self.pick("- ÷ | ⌊ ⌈ √ ≥ ≤ ⊼ ⊽ × half π (+/,↢1)")),
            10 => self.test(less, names),
            11 => format!("~({}){}{}", self.test(less, names), self.pick("∧ ∨"), self.test(0, names)),
            12 => format!("{}.[({y})]", self.pick("floats whole kept [5;6;7]")),
            13 if names.contains('a') => format!("({}({y}))", self.pick("g (k×g) (g+-) (g⍨)")),
            14 => format!("({y}){}", self.pick("² ₓ ₛ ₓ₁")),
            _ => y,
        }
    }

    fn literal(&mut self) -> String {
        let from = if self.0.u8(..6) == 0 { RARE } else { NUMBERS };
        self.pick(from).into()
    }

    fn pick<'a>(&mut self, words: &'a str) -> &'a str {
        let words: Vec<_> = words.split(' ').collect();
        words[self.0.usize(..words.len())]
    }
}
