//! Random programs, made of small values so that many of them run.

use burin_glyphs::bpl::Primitive;
use fastrand::Rng;

const VALUES: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "¯1",
    "2ₓ",
    "0ₓ",
    "1.5",
    "1r2",
    "1j2",
    "$t",
    "$f",
    "'a'",
    "⍬",
    "\"\"",
    "[2]",
    "[1 0]",
    "[2 3]",
    "[1 0 2]",
    "[3 1 2]ₓ",
    "[2 1]ₓ₁",
    "[$t $f $t]",
    "[$t]",
    "[1.5 2ₓ]",
    "\"ab\"",
    "\"abc\"",
    "\"p\"",
    "[\"p\" \"q\"]",
    "[1 2⋄3 4]",
    "[1 0 2⋄0 1 1]ₓ",
    "[\"ab\"⋄\"cd\"]",
    "(2 1 2⍴1)",
    "(0 2⍴0)",
    "(⊂1)",
    "(⊂1 2)",
    "[[1 2] 3]",
    "[[0 1] [1 0]]",
    "[1 'a']",
    "[\"p\":1 \"q\":2]",
    "[\"q\":[1 2] \"r\":\"ab\"]",
    "[\"p\":1 2]",
    "([\"i\":2]⍴1 2)",
    "([\"j\":3]⍴2)",
    "([\"i\":2 \"j\":3]⍴⍳6)",
    "(\"p\" \"q\":[1 2⋄3 4])",
    "(1 0 1#⌈1.5 0 1)",
    "(⍸0.5<0 1 1)",
    "(∪1 1)",
    "(⌊2.5)",
    "[+ -]",
];

/// A few assignments, and then an expression.
pub fn program(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), names: Vec::new() };
    let mut program = String::new();
    for name in ["a", "b"].into_iter().take(generator.rng.usize(0..3)) {
        program += &format!("{name}←{} ⋄ ", generator.subject(1));
        generator.names.push(name);
        if generator.rng.usize(0..3) == 0 {
            program += &format!("{} ⋄ ", generator.update(name));
        }
    }
    let depth = generator.rng.usize(1..3);
    program + &generator.call(depth)
}

struct Generator {
    rng: Rng,
    names: Vec<&'static str>,
}

impl Generator {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn update(&mut self, name: &str) -> String {
        let value = self.subject(0);
        match self.rng.usize(0..6) {
            0 => format!("{name}{}←{value}", self.function(0)),
            1 => format!("{name}{}←{value}", self.pick(&["₀", ".p", ".z", ".[[0 1]]", ".[\"z\"]", ".q₀", ".[: 0]"])),
            2 => format!("({}{name})←{value}", self.pick(&["1↑", "⌽", "⊢", ",", "↑"])),
            3 => format!("{{{name},←⍵}}{value}"),
            4 => format!("[{name} _]←{value}"),
            _ => format!("{name}{}←", self.function(0)),
        }
    }

    fn subject(&mut self, depth: usize) -> String {
        match self.rng.usize(0..10) {
            0..3 if !self.names.is_empty() => self.names[self.rng.usize(..self.names.len())].into(),
            3..8 if depth > 0 => format!("({})", self.call(depth)),
            _ => self.pick(VALUES).into(),
        }
    }

    fn call(&mut self, depth: usize) -> String {
        let (x, y) = (self.subject(depth - 1), self.subject(depth - 1));
        let operators = self.rng.usize(0..3).min(depth);
        match self.rng.usize(0..20) {
            0..7 => format!("{} {y}", self.function(operators)),
            7..16 => format!("{x} {} {y}", self.function(operators)),
            16 => {
                format!("({x}){}", self.pick(&["₀", "₋₁ ₀", ".p", ".q", "ᵀ", "²", "⁻¹", "ₓ", "ₐ", "ᵣ", "ₛ", ".(p+q)"]))
            }
            17 => format!("({x}).[{}{y}]", self.pick(&["", "", ": ", "0 ", "[0 1] "])),
            _ => format!("[{}{x}{}{y}]", self.pick(&["", "", "\"p\":"]), self.pick(&[" ", "⋄"])),
        }
    }

    fn function(&mut self, depth: usize) -> String {
        if depth == 0 {
            // These depend on chance, or can take long on small numbers.
            let glyphs: Vec<_> =
                Primitive::ALL.iter().map(|it| it.glyph()).filter(|&it| !"¿⍎!*⍭".contains(it)).collect();
            return glyphs[self.rng.usize(..glyphs.len())].into();
        }
        let (f, g) = (self.function(depth - 1), self.function(0));
        match self.rng.usize(0..12) {
            0..4 => format!(
                "({f}{})",
                self.pick(&["/", "⌿", "\\", "⍀", "¨", "¨", "⍨", "⊗", "⌸", "/₀", "/⍠\"j\"", "ₓ", "ₐ"])
            ),
            4..6 => format!("({f}{})", self.pick(&["⍤0", "⍤1", "⍤¯1", "⍤0 1", "²", "⁰", "⁻¹", ".p", "⍠0"])),
            6..8 => format!("({f}{}{g})", self.pick(&["∘", "⍥", "↣", "↢", ".", "⊘"])),
            8 => format!("({f} {g} {})", self.function(0)),
            9 => format!("({} {f})", self.pick(VALUES)),
            10 => format!("{{⍺ {f} {g} ⍵}}"),
            _ => format!("{{{}?c←{f} ⍵ ⋄ c;⍺ {g} ⍵}}", self.pick(&["1=≢⍵", "0=≡⍵", "⍵≡⌽⍵"])),
        }
    }
}
