⍝ A statement is bound again when a name changes its category
      f←1 ⋄ f (f←-) 3
3
      apply←{⍺←- ⋄ ⍺ ⍵}
      [(apply 3) (2 apply 3) (apply 4)]
[¯3 [2 3] ¯4]
      pair←{⍵.k 5}
      pair¨[["k":1] ["k":-] ["k":2]]
[[1 5] ¯5 [2 5]]

⍝ Nothing runs twice when a check fails
      g←1 ⋄ g (g←-) (⎕←7)
7
7

⍝ An absent left argument drops out
      {10×⍺ - ⍵}3
¯3
      {[⍺ ⍵]}3
[3]
      {⍺ ⋄ ⍵}3
3
      {⍺}3
VALUE ERROR
      {⍺?1;2}3
VALUE ERROR
      {⍎"⍺"}3
VALUE ERROR
      {∞::"caught" ⋄ ⍺}3
caught
      2{{⍺←9 ⋄ ⍺}⍵}3
9

⍝ Predicates choose a body, and all bodies share one frame
      size←{k←⍵×2 ⋄ k>9?k;-k}
      size¨3 5
¯6 10
      {⍵>0?⍵<5?"small";"other"}¨3 7
"small" "other"
      {0?1}0
DOMAIN ERROR
      {1 1?1;2}0
LENGTH ERROR
      {2?1;2}0
DOMAIN ERROR

⍝ A dfn may give no result
      {}0
      1+{}0
VALUE ERROR
      {}¨1 2
[⍬ ⍬]

⍝ Shyness follows the last call
      quiet←{x←⍵}
      quiet 1
      (quiet 1)
1
      {quiet ⍵}1
      {(quiet ⍵)}1
1
      quiet∘- 1
      1+quiet 1
2

⍝ A name is local from when it is assigned, and inner dfns see live bindings
      k←1 ⋄ {j←k ⋄ k←5 ⋄ j k}0
1 5
      {n←1 ⋄ get←{n} ⋄ n←2 ⋄ get 0}0
2
      count←0 ⋄ {count+←⍵}¨1 2 3 ⋄ count
1 2 3
6
      {⍎"made←⍵" ⋄ made}4
4
      made
VALUE ERROR

⍝ A local that moves at its last use is still there for whatever can read it later
      {v←⍵ ⋄ (v,4),v}1 2 3
1 2 3 4 1 2 3
      {v←⍵ ⋄ peek←{v} ⋄ w←v,4 ⋄ peek 0}1 2 3
1 2 3
      {∞::v ⋄ v←⍵ ⋄ (v,4)+1 2}1 2 3
1 2 3
      {v←⍵ ⋄ w←v,4 ⋄ ⍎"v"}1 2 3
1 2 3
      {v←⍵ ⋄ 9<≢v,4?0;v}1 2 3
1 2 3
      {v←⍵ ⋄ v←v,4 ⋄ v,⍵}1 2 3
1 2 3 4 1 2 3

⍝ Operators
      twice←{⍶ ⍶ ⍵}
      ⊽twice 3
12
      -{⍹+⍶ ⍵}10⊢3
7
      2×{⍹=0?⍵;⍶⍢(⍹-1) ⍺ ⍶ ⍵}0⊢5
5

⍝ Closures don't escape
      {{⍵}}0
DOMAIN ERROR
      {g←{⍵} ⋄ [g¨]}0
DOMAIN ERROR
      {g←{⍵} ⋄ 0⍴[g]}0
DOMAIN ERROR
      kept←[+] ⋄ {kept,←[{⍵}] ⋄ 1}0
DOMAIN ERROR
      kept
[+]
      add←{⍵+}4 ⋄ add 1
5
      {/}0
SYNTAX ERROR

⍝ Tail calls take no stack, even between dfns and into inner ones
      {⍵=0?"done";∇⍵-1}30000
done
      even←{⍵=0?1;odd ⍵-1} ⋄ odd←{⍵=0?0;even ⍵-1} ⋄ even 30001
0
      outer←{inner←{outer ⍵-1} ⋄ ⍵=0?"done";inner ⍵} ⋄ outer 30000
done

⍝ Other calls nest up to a limit
      {⍵=0?0;1+∇⍵-1}15000
15000
      {1+∇⍵}0
LIMIT ERROR
      {↑∇¨,⍵}0
LIMIT ERROR
      f←{⍎"f ⍵"} ⋄ f 0
LIMIT ERROR
      {"limit"::"caught" ⋄ {1+∇⍵}⍵}0
caught

⍝ The latest guard that matches handles an error, with earlier ones still on
      {"domain"::"first" ⋄ "length"::1÷'a' ⋄ 1 2+⍵}1 2 3
first
      {["rank" "Length"]::$e.kind ⋄ {1 2+⍵}⍵}1 2 3
LENGTH
      {"rank"::0 ⋄ 1 2+⍵}1 2 3
LENGTH ERROR
      {∞::{$e.kind}0 ⋄ •signal "mine"}0
MINE
      report←{$e.kind} ⋄ {∞::report 0 ⋄ 1÷'a'}0
VALUE ERROR
      {0::1 ⋄ 2}0
DOMAIN ERROR

⍝ A scope names the keys of a record, and keeps its assignments
      k←10 ⋄ T←["p":2 "f":-]
      T.(f p×k)
¯20
      T.(p+←1) ⋄ T.p
1
2
      T⍎"q←1" "p+1"
1 3
      T.(•nc "p")
2ₓ
      T.({⍵})
DOMAIN ERROR
      (1 2).(k)
DOMAIN ERROR

⍝ Execute runs each row or item
      ⍎["1+1"⋄"2×3"]
2 6
      ⍎"1 2" "3"
[[1 2] 3]
      ⍎"1 ⋄ 2"
1
2
      ⍎1
DOMAIN ERROR

⍝ An array of functions calls each of them
      6 [+ - 0] 2
8 4 0
      ["low":⌊/ "high":⌈/] 3 1 2
["low":1 "high":3]
      ≢[+ -]
2ₓ

⍝ Brackets
      [["a" "b"]:[1 2] 3]
["a":1 "b":2 3]
      w←4 ⋄ [w: 'x':5]
["w":4 "x":5]
      ["a":1 "a":2]
DOMAIN ERROR
      [1 2⋄3]
1 2
3 0

⍝ Literals keep their digits until they get a width
      9007199254740993ₓ
9007199254740993ₓ
      300ₓ₁
LIMIT ERROR
      1e19ₓ
LIMIT ERROR
      ¯2.5ₓ
¯3ₓ
