⍝ Attaching and removing keys
      "k":1 2
["k":[1 2]]
      "p" 1 "q":4 5 6
["p":4 5 "q":6]
      :["p":1 "q":2]
1 2
      ["u" "v";"p" "q"]:[1 2⋄3 4]
  p q
u 1 2
v 3 4
      "p" "q":⍠1⊢[1 2⋄3 4]
p q
1 2
3 4
      ⍴["row":["u" "v"]]:[1 2⋄3 4]
["row":2 2]ₓ
      "p" "q":⁻¹["p":1 "q":2]
1 2
      "p" "p":1 2
DOMAIN ERROR
      "p" "q":1 2 3
LENGTH ERROR
      "p" 0:1 2
DOMAIN ERROR

⍝ Keys move with their positions
      r←["p":3 "q":1 "s":2]
      ⌽r
["s":2 "q":1 "p":3]
      1⌽r
["q":1 "s":2 "p":3]
      4↑r
["p":3 "q":1 "s":2 0]
      0↑r
⍬:⍬
      1 0 1#r
["p":3 "s":2]
      <r
["q":1 "s":2 "p":3]
      r~[1]
["p":3 "s":2]
      1 0 1⊂r
("p":3 "q":1⋄"s":2)
      [["s" "p"]]⌷r
["s":2 "p":3]
      2#r
DOMAIN ERROR
      [[0 0]]⌷r
DOMAIN ERROR
      r.z
INDEX ERROR

⍝ Reshape and Ravel keep keys only where an axis is unchanged
      r←["p":3 "q":1]
      2⍴r
["p":3 "q":1]
      3⍴r
3 1 3
      ,⍪r
3 1

⍝ Searches and grades report keys
      r←["p":3 "q":1 5]
      ⍋r
"q" "p" 2ₓ
      r⍳1 5 9
"q" 2ₓ 3ₓ
      ⍸r>2
"p" 2ₓ
      ⍷["p":1 "q":1]
[["p" "q"]]
      ["low":0 "high":10]⍸¯1 5 11
0ₓ "low" "high"
      ⍳⍠0 r
"p" "q" 2ₓ

⍝ Catenation joins keys along its axis, and aligns them on the others
      ["p":1],["q":2],3
["p":1 "q":2 3]
      ["p":1],["p":2]
DOMAIN ERROR
      (["u" "v";"p" "q"]:[1 2⋄3 4])⍪["q":6 "p":5]
  p q
u 1 2
v 3 4
2 5 6
      (["u" "v";"p" "q"]:[1 2⋄3 4])⍪["q":6 "z":5]
LENGTH ERROR

⍝ A failed append leaves its target as it was
      r←["p":1 "q":2] ⋄ r,←["s":3]
      r,←["t":4 "p":5]
DOMAIN ERROR
      r
["p":1 "q":2 "s":3]

⍝ Matching aligns by key
      ["p":1 "q":2]≡["q":2 "p":1]
$t
      ["p":1 "q":2]≡1 2
$t
      ≢∪40⍴[["p":1 "q":2] ["q":2 "p":1] ["p":2 "q":1]]
2ₓ
      (⍳["i":2])≡⍳["j":2]
$f

⍝ Rotating lanes apart drops the keys that they disagree about
      g←["u" "v";"p" "q"]:[1 2⋄3 4]
      1 1⌽g
  q p
u 2 1
v 4 3
      0 1⌽g
u 1 2
v 4 3

⍝ Axis names
      n←["i":2 "j":3]⍴⍳6
      ⍴⍉n
["j":3 "i":2]ₓ
      ⍴n⍪n
["i":4 "j":3]ₓ
      ⍴⊂⍠"i" n
["j":3]ₓ
      ⍴"j"⍉⁻¹n
["j":3 "i":2]ₓ
      ⍴["all":["j" "i"]]⍉⁻¹n
["all":6]ₓ
      ⌽⍠"k" n
INDEX ERROR
      ["j":0]⍉n
DOMAIN ERROR

⍝ A named selector finds its axis, and selectors that share a name pair
      n←["i":2 "j":3]⍴⍳6 ⋄ i←⍳["i":2] ⋄ j←⍳["j":3]
      [j 1]⌷n
["j":3]⍴[3 4 5]
      [i i]⌷n
["i":2]⍴[0 4]
      [(["j":3]⍴1 0 1)]⌷⍠"i" n
["j":3]⍴[3 1 5]
      n.[j i]≡n
$t
      [(⍳["k":2])]⌷n
INDEX ERROR

⍝ Padded windows keep the keys of their centres
      ¯3↕["p":1 "q":2]
p 0 1 2
q 1 2 0
      2↕["p":1 "q":2]
1 2

⍝ Runs carry the keys beside the cells
      #["p":1 "q":1]
(2ₓ⋄1⋄"p" "q")
      #⁻¹#["p":1 "q":1]
["p":1 "q":1]
