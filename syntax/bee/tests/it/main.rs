//! Tests of Bee's parser and formatter. The checker's cases cover the mistakes of syntax.

use burin_syntax_bee::ast::{AstNode, Expr};
use burin_syntax_bee::{Changes, Mode, Spelling, SyntaxNode, format, needs_more_lines, parse, respell};

/// An expression with each operator's operands in `⟨…⟩`.
fn grouped(node: &SyntaxNode) -> String {
    let parts = node.children_with_tokens().map(|it| it.as_node().map_or_else(|| it.to_string(), grouped));
    let text: String = parts.collect();
    match Expr::cast(node.clone()) {
        Some(Expr::Binary(_) | Expr::Prefix(_) | Expr::Chain(_) | Expr::Cast(_) | Expr::Power(_)) => {
            format!("⟨{text}⟩")
        }
        _ => text,
    }
}

#[test]
fn operators_group_by_their_levels() {
    for expected in [
        "⟨⟨-3⟩ ^ ⟨2 ^ 1⟩⟩",
        "⟨-⟨3²⟩⟩",
        "⟨⟨⟨1 + ⟨2 * 3⟩⟩ « 4⟩ & 5⟩",
        "⟨⟨⟨a | b⟩ :> R⟩ < 1 ≤ 2⟩",
        "⟨a or ⟨b and ⟨⟨not c⟩ == d⟩⟩⟩",
        "⟨1\\2 ^ 3⟩",
        "[a | a ∈ b ∧ ⟨⟨a > 1⟩ ∨ c⟩]",
        "∀ (a ∈ b) ∧ ⟨c ∨ d⟩",
        "⟨8-⟨-2⟩⟩",
    ] {
        let parse = parse(&expected.replace(['⟨', '⟩'], ""), Mode::Script);
        assert_eq!((grouped(&parse.syntax()).as_str(), parse.mistakes), (expected, Vec::new()));
    }
}

#[test]
fn a_prompt_waits_only_for_what_is_open() {
    for open in ["rule f:", "if a do\n print 1;", "print (1,", "+- box", "for k ∈ xs do", "trait T:"] {
        assert!(needs_more_lines(open), "{open}");
    }
    for closed in ["", "1 + 2", "print 1", "if a do done", "print \"open", "print )"] {
        assert!(!needs_more_lines(closed), "{closed}");
    }
}

fn apply(text: &str, changes: Changes) -> String {
    let mut text = text.to_owned();
    changes.iter().rev().for_each(|(range, new)| text.replace_range(std::ops::Range::<usize>::from(*range), new));
    text
}

fn formatted(text: &str) -> String {
    apply(text, format(text).unwrap())
}

const TIDY: &str = r##"use $lib.(a, b);
use match as game;

+------
| box |
-+
type Grid: {S:[Q(5,2)](2, 3)};

trait .Shape:
  rule area() => (size ∈ R)
  ensure size ≥ 0;
done;

rule .f[T <: Shape](n ∈ @Z, g: λ(v ∈ Z) => Z, *rest ∈ [T]) => (r: 1 ∈ Z):
  require n > old n;
  cycle outer:
    new xs := [-n², 1\2, + +1, (1..9:2), self.a[0.!1], ys[*], ys!];  -- why
  while ¬done_ do
    match n:
    when 1, 2 do print ("#(z)" ? (n), sep: "");
    other
      -- next
      next outer if g(n) ∈ {k | k ∈ xs};
    done;
  repeat outer;
  if a do
    exit;
  else if b do
    trial:
    try 1:
      start:
      do
        pass;
      done;
    final
    done;
  done;
return;
"##;

#[test]
fn code_is_laid_out_however_it_was_spaced() {
    assert_eq!(formatted(TIDY), TIDY);
    let flat: String =
        TIDY.lines().map(|it| format!("{}\n", it.trim().replace(", ", " ,").replace(" := ", ":="))).collect();
    assert_eq!(formatted(&flat), TIDY);
    assert_eq!(formatted("rule main:print 1;  \n\n\n\nreturn;"), "rule main:\n  print 1;\n\nreturn;\n");
}

#[test]
fn line_breaks_in_a_statement_and_the_files_conventions_are_kept() {
    assert_eq!(
        formatted("new a := [1,\n2];\nnew b := 1\n+ f(\n2\n);"),
        "new a := [1,\n          2];\nnew b := 1\n  + f(\n    2\n  );\n"
    );
    let saved = format!("\u{feff}{}", TIDY.replace('\n', "\r\n"));
    assert_eq!(formatted(&saved), saved);
    assert!(format("print (1;").is_err());
}

#[test]
fn glyphs_turn_into_ascii_and_back() {
    let to = |text: &str, spelling| formatted(&apply(text, respell(text, spelling).unwrap()));
    let glyphs = "new f := λ(v ∈ Φ) => ¬(v ≤ 2 × v « 1 ∨ v = 1) ∧ \"∈\" ∉ s;  -- ∈\nlet xs << 1;\nlet xs[*] √= 2;\n";
    let ascii = "new f := lambda(v in Latitude) => not (v <= 2 * v << 1 or v == 1) and \"∈\" !in s;  -- ∈\n\
                 let xs << 1;\nlet xs[*] root= 2;\n";
    assert_eq!((to(glyphs, Spelling::Ascii), to(ascii, Spelling::Glyphs)), (ascii.into(), glyphs.into()));
    assert_eq!(to("print -x² + yⁿ ^ 2⁻¹;", Spelling::Ascii), "print -(x ^ 2) + (y ^ n) ^ 2 ^ -1;\n");
}
