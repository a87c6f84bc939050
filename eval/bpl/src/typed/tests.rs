//! Random dfns give the same results, writes, output and errors whether they are compiled or interpreted.
//!
//! They use no function such as sine, whose last bit may differ between a vector kernel and a call on an atom.

use burin_eval_core::{Capture, ErrorKind, Host, Interrupt, Output, Result, Setup, stack};
use burin_primitives::fuse::{Fuser, Route};
use fastrand::Rng;

use crate::Interpreter;

const NUMBERS: &str = "0 1 2 ¯3 7 0.5 ¯2.5 1e18 ∞ $n 1.000000000000001 0ₓ 1ₓ 3ₓ ¯7ₓ 300ₓ 9223372036854775807ₓ $t $f";
const RARE: &str = "200ₓ₁ ¯5ₓ₂ 7ₓ₄ 2ₓ₈ 1.5ₛ 0.1ₛ 2ₕ 'a' 1ᵣ3 (↑[2]) (↑[4]ₓ) [1;2] [3;¯4]ₓ";

const SETUP: &str = "total←↑0 0 ⋄ k←2ₓ ⋄ floats←0.5×⍳12 ⋄ whole←⍳12ₓ ⋄ grid←3 4⍴⍳12ₓ ⋄ kept←whole ⋄ half←÷↢2";
const STATE: &str = "[total k floats whole grid kept]";

/// Statements for a dfn with the vectors `v` and `w` and the atom `a`. The capitals stand for the lists that follow.
const STATEMENTS: &str = "v←V|w←V|v←w|a←A|v.[A]←A|v.[0]←A|w.[¯1]+←A|v,←A|v⌽←|a+←A|(0⊃v)←A|v.[[0 1]]←v.[[1 0]]|⎕←A|⎕←V|\
    total+←A|whole.[0]←⌊A|whole⊢←V|log,←A|floats.[A]←A|rows.[0].[1]←A|rows.[1],←A|record.x+←A|record.z←V|[v w]←[w;V]|\
    [a b]←V|_←{v.[0]←⍵}¨V|_←{a+←⍵ ⋄ w,←a}¨V|_←{⍵≤1?;total+←⍵}¨V|_←{⍵>2?0;v.[⍵]←a ⋄ ∇⍵+1}0|\"index\"::a|∞::⎕←v|v←1↓v|\
    v←(1↓v),A|[a b]←2↑V|_←(\"-\"•nput⍕A)|_←{⍵.[0]←a ⋄ ⎕←⍵}⍤1⊢M|_←{whole.[0]+←1ₓ ⋄ ⎕←⍵}⌺3⊢whole|⎕←M|⎕←N|\
    [a total]+←[A;A]|[a a]⊢←1 2|v.[V]+←A|v.[[0 0 1]]×←V|whole.[⍳k]+←1ₓ|whole.[w]-←w|w.[w]⌈←2ₓ|(2↑v)←V|(⌽1↓w)←A|\
    ((v>1)#v)←A|(A↑whole)←⌊A|(-v)←A|grid.[1]+←1ₓ|a←grid.[1],grid.[1 0]←7ₓ";
const ATOMS: &str = "⍺|a|k|total|0|1ₓ|2|¯1ₓ|0.5|$t|≢V|↑V|⌈/V|+/0<V|∨/V=A|v.[A]|w.[1]|0⊃V|A+A|A×A|3ₓ⌊A|¿5ₓ|√A|record.x|\
    rows.[0].[A]|{⍺+2×⍵}/V|A{⍺⌈⍵+a}/V|{⍵+a}⍣2⊢A|{⍵+1}⍣{~⍺<4}⊢0⌈3⌊A|{⍵>1?⍵;a}A|A∧ᵇ3ₓ|{a+←1 ⋄ ⍵}_twice A|(a×)_twice A|\
    bump A|V⍳A|A∊V|V⌈.{⍺-⍵}V|tools.size|tools.add(A)|tools.inner.half(A)|dice.roll(6)|⍎⍕A|⌊/V|×/V|∧/V<A|+/,M|M.[1 0]|\
    (⌽V).[A]|(1↓V).[¯1]|≢N|≢A⊃N|≢N.[A]|{[a b]←⍵ ⋄ ≢b}N|{a+←1 ⋄ ⍺>⍵?⍺;⍵+a}/V|A≡A|[A;a]≢[a;A]|•ucs•ucs A|!A|-/[A;k;$t]|\
    ⌈/[a;k;1]";
const VECTORS: &str = "v|w|⍵|whole|log|⍳3|⍳k|⍳0|1 2 3|[A;A]|[A]|V,A|V,V|⌽V|1↓V|V+A|V×V|-V|⌊V|V<A|(V>1)#V|⍋V|1⊃rows|\
    {⍵+a}¨V|{⍵>1?⍵;0}¨V|V{⍺-⍵}¨V|A{[⍺ ⍵]}¨V|{⍺+⍵}\\V|A{⍺+⍵}\\V|,V{⍺×⍵}⊗V|{1↓⍵,a}⍣2⊢V|bump¨V|{⍵,⍵}_twice V|{⍵+a}⍤0⊢V|\
    {⌈/⍵+a}⍤1⊢2 3⍴V|V{≢⍵}⌸V|{⍺⌈⍵+a}⌿2 3⍴V|,(2 3⍴V)⌈.{⍺-⍵}3 2⍴V|,V{⍺,⍵}⍤0 1⊢3 2⍴V|{a+≢⍵}⌺3⊢V|2↑V|¯2↑V|¯1↓V|A↑V|A↓V|\
    (≢v)↑V|(⌽2↑V),1↓V|,A|,M|V.[V]|whole.[⍳k]|70⍴V|300⍴V|{⍵+a}@1⊢V|A{⍺-⍵}@(2↑)V|{⍵>1?;⍵}¨V|{⍵>1?;⍵}⍤0⊢V|\
    {⍵>1?b←⍵;⍵+1}⍣2⊢A|{b←⍵}¨V|{0<↑⍵?+/⍵;0ₓ}⍤1⊢M|V{1<≢⍵?⍺+⌈/⍵;0}⌸V|{⍺>1?↑⍵;≢⍵}⌸V|{[p q r]←⍵ ⋄ p<q?r;q}⌺3⊢V|\
    {⍺<⍵?⍺;⍵+a}/M|{≢⍵}¨N|v.[[1ₓ;A]]|[1ₓ;A]⌷M|[k;0.5]×A|[A;$t]⌈[k;1]|⌊[a;k;1.5]|[a;k;'b']<V|grid.[A]|A⊃M|1⌷M";
const MATRICES: &str = "grid|2 3⍴V|3 9⍴V|2 2 2⍴V|M+M|M×A|{⍺<⍵?⍺;⍵+a}\\M|A{⍺+⍵}⍀M|{0<↑⍵?⌽⍵;⍵}⍤1⊢M|{a<↑⍵?⍵;1↓⍵}⍤1⊢M|\
    M{⍺<⍵?⍺;⍵}⍤0⊢M|V{a>0?⍺,⍵;⍵}⍤1⊢M|{⍵.[0 0]>a?⍵×2;⍵}⍤2⊢M|{⍵.[1 1]>a?+/,⍵;0}⌺3 3⊢M|{a>0?⌈/,⍵;↑,⍵}⌺[2⋄2]⊢M|\
    {a>0?⍵;⌽⍵}⌺edges⊢V|1 2{⍺>1?+⌿⍵;↑⍵}⌸2 3⍴V|V{⍺>1?⍵;0}⌸V";
const NESTED: &str = "rows|record|[V;V]|[A;V]|[N;V;A]|{[⍵ ⍵]}¨V|{⍵,a}¨N|{a>0?⍵;⍬}⍤0⊢N";

const ARRAY_SETUP: &str = r#"log←⍬ ⋄ rows←(1 2 3⋄4 5) ⋄ record←["x":1;"y":"b"] ⋄ _twice←{⍶ ⍶ ⍵}
bump←{whole.[1]+←1ₓ ⋄ ⍵+1} ⋄ dice←•rand 7 ⋄ edges←["size":3 "edge":"wrap"]
tools←["size":3 "add":{k+⍵} "inner":["half":half]]"#;

#[test]
fn compiled_and_interpreted_dfns_agree() {
    on_big_stack(|| agree(Generator::program));
}

#[test]
fn they_agree_on_arrays_inner_dfns_operators_and_effects() {
    on_big_stack(|| agree(Generator::array_program));
}

#[test]
fn they_agree_on_one_expression_of_any_form() {
    on_big_stack(|| agree(Generator::expression_program));
}

/// `BURIN_SEEDS` asks for a longer run.
fn agree(generate: fn(&mut Generator) -> Vec<String>) {
    let (seeds, mut compiled) = (std::env::var("BURIN_SEEDS").map_or(30, |it| it.parse().unwrap()), 0);
    for seed in 0..seeds {
        let program = generate(&mut Generator(Rng::with_seed(seed)));
        let ((wanted, _), (got, was_compiled)) = (run(Route::Never, &program), run(Route::Always, &program));
        let difference = got.iter().zip(&wanted).find(|(got, wanted)| got != wanted);
        assert!(got == wanted, "seed {seed}: {difference:?}\n{}", program.join("\n"));
        compiled += u64::from(was_compiled);
    }
    assert!(compiled > seeds / 2, "only {compiled} programs were compiled");
}

#[test]
fn an_unusual_call_or_operator_leaves_a_dfn_compiled() {
    on_big_stack(|| {
        let loops = ["⎕←⍵", "↑⍋[3|⍵;1]", "⍎⍕⍵", "•time⍵", "tools.add⍵", "dice.roll⍵", "↑{⍵+k}@0⊢⍵,floats"];
        let loops = loops.map(|call| format!("{{⍵=0?⍺;(⍺+{call})∇⍵-1}}⍨300"));
        let cells = ["⌺3⊢⍳300", "⌺3 3⊢30 30⍴⍳7", "⍤1⊢20 20 3⍴⍳7", "⌸300|⍳900", "\\30 30⍴⍳7", "⍀30 30⍴⍳7"];
        for input in loops.into_iter().chain(cells.map(|it| format!("{{3<↑,⍵?1;0}}{it}"))) {
            let mut interpreter = interpreter(Route::Auto, Capture::default());
            interpreter.run("<test>", &[SETUP, ARRAY_SETUP, &input].join("\n"), false).unwrap();
            let verdicts = interpreter.typed.verdicts.unwrap();
            let reasons: Vec<_> = verdicts.iter().filter_map(|it| it.reason.as_ref()).collect();
            assert!(reasons.is_empty() && verdicts.first().is_some_and(|it| it.is_compiled), "{input}: {reasons:?}");
        }
    });
}

#[test]
fn a_long_loop_that_reaches_outside_makes_each_call_once() {
    on_big_stack(|| {
        let input = [r#"{_←("-"•nput⍕⍵) ⋄ ⍵=20000?1 2+1 2 3;∇⍵+1}0"#.to_string()];
        let (wanted, (got, was_compiled)) = (run(Route::Never, &input).0, run(Route::Always, &input));
        assert!(was_compiled && got.len() == 20_002 && got == wanted);
    });
}

#[test]
fn an_interrupt_points_at_a_call_in_the_dfn_that_was_running() {
    struct Interrupter(Interrupt);
    impl Host for Interrupter {
        fn emit(&mut self, _: Output) -> Result<()> {
            self.0.raise();
            Ok(())
        }
    }
    on_big_stack(|| {
        for (spin, place) in [("{⍵=9?⎕←⍵ ⋄ 1+∇⍵+1;∇⍵+1}", "∇"), ("{1+{⍵=9?1+⎕←⍵;⍵+1}⍣{⍺<0}⍵}", "{⍵=9?1+⎕←⍵;⍵+1}⍣{⍺<0}")]
        {
            let interrupt = Interrupt::default();
            let mut interpreter = Interpreter::new(Setup::new(Interrupter(interrupt.clone()), interrupt));
            interpreter.fuser = Fuser::new(Route::Always);
            let input = format!("spin←{spin} ⋄ {{1+spin⍵}}0");
            let error = interpreter.run("<test>", &input, false).unwrap_err();
            assert_eq!((&error.kind, &input[error.sites[0].range.clone()]), (&ErrorKind::Interrupt, place));
        }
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
    stack::run(test).unwrap();
}

fn interpreter(route: Route, host: Capture) -> Interpreter {
    let mut interpreter = Interpreter::new(Setup::new(host, Interrupt::default()));
    (interpreter.fuser, interpreter.typed.verdicts) = (Fuser::new(route), Some(Vec::new()));
    interpreter
}

/// All that the inputs show, and whether any dfn was compiled.
fn run(route: Route, inputs: &[String]) -> (Vec<String>, bool) {
    let (host, mut shown) = (Capture::default(), Vec::new());
    let mut interpreter = interpreter(route, host.clone());
    (interpreter.style.precision, interpreter.rng) = (None, burin_primitives::random::Rng::seeded(1));
    for input in inputs {
        let outcome = interpreter.run("<test>", input, true);
        shown.extend(host.take().into_iter().map(|output| output.text));
        shown.push(match outcome {
            Ok(value) => format!("{:?}", value.map(|it| it.type_of())),
            Err(error) => format!("{error} at {:?}", error.sites.iter().map(|it| &it.range).collect::<Vec<_>>()),
        });
    }
    (shown, interpreter.typed.verdicts.iter().flatten().any(|it| it.is_compiled))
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

    fn array_program(&mut self) -> Vec<String> {
        let statements: Vec<_> = (0..self.0.usize(1..4)).map(|_| self.expand(STATEMENTS, 2)).collect();
        let ending = self.expand("[v;w;a]|A|V|⍺>0?(⍺-1)∇V;[v;a]|⍺>0?(⍺-1)∇v;v|⍺>0?w,(⍺-1)∇v;A", 2);
        let f = format!("f←{{v←⍵ ⋄ w←3 1 2ₓ ⋄ a←⍺ ⋄ {} ⋄ {ending}}}", statements.join(" ⋄ "));
        let mut inputs = vec![SETUP.into(), ARRAY_SETUP.into(), f];
        for _ in 0..3 {
            let (x, y) = (self.pick("0 1 2 2ₓ 11 1ₓ"), self.pick("⍳3 ⍳3ₓ ⍳12 ⍳12ₓ 0.5+⍳3 whole 1,2 ⍳1"));
            inputs.extend([format!("({x})f({y})"), "[total whole log floats rows record kept]".into()]);
        }
        inputs
    }

    /// Most longer programs meet an error, which would hide a fault in what comes before it.
    fn expression_program(&mut self) -> Vec<String> {
        let mut inputs = vec![SETUP.into(), ARRAY_SETUP.into()];
        for patterns in [ATOMS, VECTORS, VECTORS, MATRICES, NESTED] {
            inputs.push(format!("f←{{v←⍵ ⋄ w←3 1 2ₓ ⋄ a←⍺ ⋄ {}}}", self.expand(patterns, 2)));
            inputs.extend(["1 f ⍳3", "2ₓ f ⍳12ₓ", "0 f 0.5+⍳12"].map(String::from));
        }
        inputs.push(format!("f←{{v←⍵ ⋄ w←3 1 2ₓ ⋄ a←⍺ ⋄ {} ⋄ [v;w;a]}}", self.expand(STATEMENTS, 1)));
        inputs.extend(["1 f ⍳3", "2ₓ f ⍳12ₓ", STATE].map(String::from));
        inputs
    }

    /// One of some patterns, with an expression for each capital letter. With no depth left, it is one without any.
    fn expand(&mut self, patterns: &str, depth: u8) -> String {
        let all: Vec<_> = patterns.split('|').filter(|it| depth > 0 || !it.contains(['A', 'V', 'M', 'N'])).collect();
        let pattern = all[self.0.usize(..all.len())];
        let part = |it| {
            let depth = self.0.u8(..depth.max(1));
            match it {
                'A' => format!("({})", self.expand(ATOMS, depth)),
                'V' => format!("({})", self.expand(VECTORS, depth)),
                'M' => format!("({})", self.expand(MATRICES, depth)),
                'N' => format!("({})", self.expand(NESTED, depth)),
                _ => it.to_string(),
            }
        };
        pattern.chars().map(part).collect()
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
            0..=6 => {
                format!("({}){}{y}", self.term(less, names), self.pick("+ + - - × × ÷ ÷ | | ⌊ ⌈ π ÷ₓ ⊣ ≡ -⍨ ∨ ∧ ≠ᵇ"))
            }
            7..=9 => format!("{}({y})", self.pick("- ÷ | ⌊ ⌈ √ ≥ ≤ ⊼ ⊽ × ~ half π (+/,↢1)")),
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
