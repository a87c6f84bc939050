⍝ A float is rounded to ten digits, and has an exponent only when it is very large or small
      123456789012 ⋄ ÷3 ⋄ 0.000001 ⋄ 2.5e¯7 ⋄ 1e17 ⋄ 99999999999999999
123456789000
0.3333333333
0.000001
2.5ₑ¯7
1ₑ17
1ₑ17
      $t ¯3ₓ 3ₓ₁ 3ᵣ ¯1r3 1j¯2 ∞ $n
$t ¯3ₓ 3ₓ₁ 3ᵣ ¯1ᵣ3 1ⱼ¯2 ∞ $n
      0.1ₛ ⋄ 0.1ₕ
0.1ₛ
0.099975586ₕ

⍝ The default width has no mark
      •prefs ["float":32] ⋄ 1.5 ⋄ 1.5ₚ
1.5
1.5ₚ

⍝ Text is quoted, except at the top level
      "say ""hi""" ⋄ ["say ""hi"""] ⋄ 'a' ⋄ ''' ⋄ •ucs 9 ⋄ ""
say "hi"
["say ""hi"""]
'a'
'''
•ucs 9
""

⍝ Vectors
      1 2ₓ 'c' "de" ⋄ [1 2]ₓ ⋄ [1] ⋄ [[1 2] 3] ⋄ [1 2;3]ₓ ⋄ (1 2⋄3)ₓ ⋄ [+ -]
1 2ₓ 'c' "de"
[1 2]ₓ
[1]
[[1 2] 3]
[[1 2]ₓ 3ₓ]
(1 2⋄3)ₓ
[+ -]
      ["p":1ₓ] ⋄ ["p":1 2] ⋄ ["i":2]⍴1 2 ⋄ ⊂5 ⋄ ⊂1 2
["p":1]ₓ
["p":1 2]
["i":2]⍴[1 2]
⊂5
⊂[1 2]

⍝ An empty array shows its prototype
      ⍬ ⋄ ⍬ₓ ⋄ ⍬:⍬ ⋄ 0⍴$t ⋄ 0 3⍴7 ⋄ 0⍴⊂1 2 ⋄ [[1 2⋄3 4] (0 2⍴0)]
⍬
⍬ₓ
⍬:⍬
0⍴$f
0 3⍴0
0⍴⊂[0 0]
[[1 2⋄3 4] (0 2⍴0)]

⍝ Grids align numbers on their points
      [1.25 2⋄10.5 3]
 1.25 2
10.5  3
      [1 20⋄300 4]ₓ
[  1 20
 300  4]ₓ
      2 2 2⍴⍳8ₓ
[[0 1
  2 3]
 [4 5
  6 7]]ₓ
      2 1 2⍴"abcd"
ab

cd
      ["r" "s";"x" "yy"]:[1 2⋄3 4]ₓ
ₓ x yy
r 1  2
s 3  4

⍝ A large array shows its edges, but ⎕← shows it all
      •prefs ["limit":8 "edges":1]
      ⍳9 ⋄ ⎕←⍳9
0 … 8
0 1 2 3 4 5 6 7 8
      3 3⍴⍳9
0 … 2
⋮ ⋱ ⋮
6 … 8

⍝ A line hides columns to fit its width
      •prefs ["width":20] ⋄ 100+⍳30
100 101 … 128 129

⍝ Boxes
      •prefs ["box":$t]
      [1 [2 3]ₓ "ab"]
┌→─────────────┐
│ 1 ┌→──┐ ┌→─┐ │
│   │2 3│ │ab│ │
│   └ₓ──┘ └──┘ │
└∊─────────────┘
      1 2
1 2
      {⎕←"ab" ⋄ 1}0
ab
1

⍝ ]Display frames any array, and leaves the settings alone
      ]Display v←1 2
┌→──┐
│1 2│
└~──┘
      [v v]
(1 2⋄1 2)

⍝ Functions as source, as trees and in hanzi
      1+2× ⋄ {⍵ + 1}¨
1↣+∘(2↣×)
{⍵ + 1}¨
      •prefs ["trees":$t] ⋄ +/÷≢
fork
├─ /
│  └─ +
├─ ÷
└─ ≢
      •prefs ["trees":$f "notation":"traditional"] ⋄ +/÷≢ ⋄ {⍵+1}∘("+",)
加總除數
{⍵+1}承("+"先連)

⍝ Dissection shows the calls that a statement made
      ]dissect 1+2 × 3-4
(1(+)2)(×)(3(-)4)
¯3
      1+2
3
      •prefs ["dissect":$t "trees":$t] ⋄ k←2 ⋄ -k²
call
├─ -
└─ call
   ├─ *
   ├─ 2
   └─ 2ₓ
¯4

⍝ Hidden names and private keys
      ["_i":2]⍴1 ⋄ ["_note·long":3] ⋄ •literal⁻¹ ["_note·long":3ₓ]
1 1
["_note·…":3]
["_note·long":3]ₓ

⍝ ⍕ keeps every item and every digit
      ⍕÷3 ⋄ ≢⍕2000⍴1 ⋄ ⍴⍕2 2⍴⍳4ₓ ⋄ ⍬⍕[1 2]ₓ
0.3333333333333333
3999ₓ
[2 6]ₓ
1 2

⍝ ⍕ with fields
      1⍕0.25 ¯10 ⋄ 7 2⍕1r3 ⋄ ¯3⍕98765 ⋄ 3 0⍕1234
0.3 ¯10.0
   0.33
9.88ₑ4
***
      4 0 6 1⍕[1 2⋄3 4]
   1   2.0
   3   4.0
      1⍕"a"
DOMAIN ERROR
      1 2 3⍕4
LENGTH ERROR

⍝ Commands
      ]nonsense
SYNTAX ERROR
      ]help nonsense
VALUE ERROR
      •prefs ["prec":2] ⋄ x←1
      ]clear
      ÷3 ⋄ x
0.3333333333
VALUE ERROR

⍝ A complex number keeps a zero imaginary part only under static kinds
      1j0 2j1
1 2ⱼ1
      •prefs ["kinds":"static"] ⋄ 1j0 2j1
1ⱼ0 2ⱼ1

⍝ Functions as items and in scalars
      wrap←•edge "wrap" ⋄ wrap ⋄ [(:) wrap (1 2+)] ⋄ +/ᵘ ⋄ (+/÷≢)ᵘ ⋄ (+⍣2)ᵘ
•edge"wrap"
[(:) ⟨•edge"wrap"⟩ ([1 2]↣+)]
+/ᵘ
(+/÷≢)ᵘ
(+⍣2)ᵘ

⍝ In a field a half rounds away from zero, and an exact zero has no sign
      ¯2⍕0.125 ¯425 ⋄ 0⍕¯1r3 5r2
1.3ₑ¯1 ¯4.3ₑ2
0 3

⍝ Format marks floats in the same way under any settings
      _←•prefs ["float":32]
      ⍕0.5 1
[0.5 1]ₛ
      ⍕[0.5 1]ₚ
0.5 1
