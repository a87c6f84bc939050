⍝ Gradients and Jacobians
      {⍵×⍵×⍵}∂2
12
      {+/⍵×⌽⍵}∂1 2 3
6 4 2
      ×\∂2 3 4
 1 0 0
 3 2 0
12 8 6
      {⍵×1 2 3}∂5
1 2 3
      2{⍺×⊼⍵}∂3
12
      {⊂⍵×⍵}∂3
⊂6
      {7}∂1 2
0 0
      ⍴{⍬}∂1 2
[0 2]ₓ

⍝ The result has the argument's keys, names and nesting
      {⍵.a×+/⍵.b.c}∂["a":2 "b":["c":[3 4]]]
["a":7 "b":["c":[2 2]]]
      {⍵×["b":2 "c":3]}∂["a":1 "b":2]
  a b
a 0 0
b 0 2
c 0 0
      ⍴{+/,⊼⍵}∂["i":2 "j":3]⍴1
["i":2 "j":3]ₓ
      {∊⊼⍵}∂[1 [2 3]]
2 [0 0]
0 [4 0]
0 [0 6]
      {⍵+.×["b":1 "a":2]}∂["a":5 "b":7]
["a":2 "b":1]

⍝ Derivatives are floats, as wide as the argument and the result together
      ⊼∂5ₓ
10
      ⊼∂1ᵣ4
0.5
      ⊽∂9ₓ₁
2ₛ
      {+/⊼⍵}∂[1 2]ₕ
[2 4]ₕ
      {⍵×2ₛ}∂3
2ₛ
      {⍵×•float ⍵}∂1
64
      {⍵ᵣ×3}∂2
3

⍝ Corners, ties and unused branches
      ⌈/∂1 3 3
0 1 0
      |∂0
0
      ×/∂2 0 5
0 10 0
      {⍵*0}∂0
0
      {+/√0⌈⍵}∂¯1 4
0 0.25
      {⌊⍵}∂2.5
0
      {⍵×•detach ⍵}∂3
3

⍝ Writes carry slopes, and outer names lose them
      {a←0 0 ⋄ a.[[0 0 1]]+←⊼⍵ ⋄ a}∂1 2 3
2 4 0
0 0 6
      {a←⍵ ⋄ (1↑a)←9 ⋄ +/⊼a}∂1 2
0 4
      total←0 ⋄ {total+←⍵ ⋄ total×⍵}∂3
6
      {total×⍵}∂1
3

⍝ Nested derivatives keep their variables apart
      {⍵*4}∂∂∂2
48
      {a←⍵ ⋄ a×{a+⍵}∂1}∂1
1
      {⍵₀×⊼⍵₁}∂∂2 3
0 6
6 4
      -.×∂∂2 2⍴1 2 3 4
 0  0
 0  1

 0  0
¯1  0


 0 ¯1
 0  0

 1  0
 0  0
      {2!⍵}∂∂¯1
1
      !∂∂1
0.8236806609

⍝ Inverses, also of values that the function never gives
      ⊼⁻¹∂4
0.25
      √⁻¹∂¯2
¯4
      {4○⁻¹⍵}∂¯1.25
1.666666667
      {⍵×⁻¹6}∂2
¯1.5

⍝ Real parts
      √ₐ∂¨¯9 16
0 0.125
      ⍟ₐ∂¯4
¯0.25
      ⍟∂¯4
UNSUPPORTED ERROR

⍝ Special functions
      erf←•special "erf" ⋄ erf∂0
1.128379167
      beta←•special "beta" ⋄ {⍵ beta 1}∂2
¯0.25
      gammainc←•special "gammainc" ⋄ {1 gammainc ⍵}∂0
1
      {⍵ gammainc 1}∂2
UNSUPPORTED ERROR

⍝ Attached rules
      f←{⍵×⍵} ⋄ f∂←{⍺×10×⍵}
      {1+f ⍵}∂3
30
      f∂∂3
10
      {+/f¨⍵}∂1 2
10 20
      2 f∂ 3
DOMAIN ERROR
      f∂←{⍺,⍺} ⋄ f∂3
LENGTH ERROR

⍝ What ∂ refuses
      ⊢∂"ab"
DOMAIN ERROR
      {'a'}∂1
DOMAIN ERROR
      {[⍵ [⍵]]}∂1
DOMAIN ERROR
      ⊢∂1j2
UNSUPPORTED ERROR
      {3↑⍠["fill":⍵] 1 2}∂5
UNSUPPORTED ERROR
      {+/["size":¯3 "fill":⍵]↕1 2}∂5
UNSUPPORTED ERROR
      ○∂1
UNSUPPORTED ERROR
      ⌹∂[1 2⋄2 4]
UNSUPPORTED ERROR
      -.×∂[1 2⋄2 4]
UNSUPPORTED ERROR
      {{⊼⍵-1}⇄⍵}∂2
UNSUPPORTED ERROR

⍝ Each minimizer
      •prefs ["prec":5]
      bowl←{1+(⊼⍵₀-3)+⊼⍵₁+2×⍵₀}
      bowl⇄0 0
3 ¯6
      ["method":"nelder-mead"] bowl⇄ 0 0
3 ¯6
      ["method":"powell"] bowl⇄ 0 0
3 ¯6
      ["method":"differential-evolution" "lower":¯9 "upper":9 "seed":4] bowl⇄ 0 0
3 ¯6
      ["upper":[2 ∞]] bowl⇄ 0 0
2 ¯4
      {+/⊼|⍵-2j1}⇄0 0
2 2

⍝ The point is like the start
      {⍵.((⊼a-1)+⊼b-2)}⇄["a":0 "b":0]
["a":1 "b":2]
      {+/,⊼⍵-2}⇄2 2⍴0ₓ
2 2
2 2
      {+/⊼⍵-2}⇄[0 0]ₛ
[2 2]ₛ
      {3}⇄⍬
⍬

⍝ A search backs out of complex results
      •prefs ["prec":5]
      {⍵-⍟⍵}⇄5
1
      {+/⍵-⍟⍵}⇄5 9
1 1
      ["solve":$t] {(√⍵)-0.1}⇄ 1
0.01
      {⍟⍵}⇄¯1
DOMAIN ERROR

⍝ Reports
      ["report":$t "evaluations":1] ⊼⇄ 3
["x":3 "value":9 "evaluations":1ₓ "converged":$f]
      (["report":$t] ⊢⇄ 1).converged
$f
      (["report":$t "solve":$t] {1+⊼⍵}⇄ 1).converged
$f

⍝ A batch lies along the last axis
      o←["batch":$t "method":"nelder-mead" "evaluations":3] ⋄ r←o {⎕←⍴⍵ ⋄ +⌿⊼⍵}⇄ 1 1
[2 3]ₓ
      o {+/,⍵}⇄ 1 1
LENGTH ERROR

⍝ Solving
      •prefs ["prec":6]
      ["solve":$t] {(⊼⍵)-2}⇄ 1
1.41421
      ["solve":$t "bracket":[¯9 0]] {(⊼⍵)-2}⇄ 1
¯1.41421
      ["solve":$t] {[(+/⍵)-5 (×/⍵)-6]}⇄ 0 4
2 3
      ["solve":$t] {∊∨(⍵×1j1)-1}⇄ 0
0.5
      ["solve":$t] {(1+⍵>0.05)⍴⍵-1}⇄ 0
LENGTH ERROR

⍝ Linear systems
      •prefs ["prec":6]
      o←["solve":$t "linear":$t] ⋄ f←{([5 2⋄2 3]+.×⍵)-9 8}
      o f⇄ 0 0
1 2
      (o,["method":"cg" "precondition":{⍵÷5 3}]) f⇄ 0 0
1 2
      (o,["method":"minres"]) f⇄ 0 0
1 2
      o {([1 0⋄0 1⋄1 1]+.×⍵)-3 6 6}⇄ 0 0
2 5
      (o,["precondition":{1}]) f⇄ 0 0
LENGTH ERROR
      o {∊∨(⍵×1j1)-1}⇄ 0
DOMAIN ERROR

⍝ What ⇄ refuses
      {⍵}⇄1 2
DOMAIN ERROR
      ⊼⇄[1 [2]]
DOMAIN ERROR
      ["lower":0 "solve":$t] ⊼⇄ 1
DOMAIN ERROR
      ["method":"gmres"] ⊼⇄ 1
DOMAIN ERROR
      ["method":"l-bfgs" "lower":0] {+/⊼⍵}⇄ 1 1
DOMAIN ERROR
      ["method":"l-bfgs"] {+/|⍵×1j1}⇄ 1 1
DOMAIN ERROR
      ["method":"differential-evolution" "lower":0 "upper":1 "population":3] ⊼⇄ 1
DOMAIN ERROR
      ["evaluations":0] ⊼⇄ 1
DOMAIN ERROR
      ["lower":["b":0 "a":0]] {+/⊼⍵}⇄ ["a":1 "b":1]
LENGTH ERROR
      {⍵₀>1?+/|⍵×0j1;+/⊼⍵-3}⇄0 0
UNSUPPORTED ERROR
      ["method":"powell"] {+/⊼⍵}⇄ 1e5⍴1
LIMIT ERROR
