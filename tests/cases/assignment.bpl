⍝ A write through one name never shows through another
      a←1 2 3 ⋄ b←a ⋄ b₀←9 ⋄ b,←4 ⋄ [a b]
(1 2 3⋄9 2 3 4)
      T←["v":a] ⋄ T.v.[1]←0 ⋄ [a T.v]
(1 2 3⋄1 0 3)

⍝ A single item is stored whole, and a selection needs its shape or one item
      v←1 2 ⋄ v₀←8 9 ⋄ v
[[8 9] 2]
      m←2 3⍴0 ⋄ m₁←5 ⋄ m.[: 0]←7 8 ⋄ m
7 0 0
8 5 5
      m.[: :]←1 2
LENGTH ERROR
      m₀.[2]←4 ⋄ m
7 0 4
8 5 5

⍝ A failed write changes nothing
      T←["a":1 "b":[1 2 3]]
      T.[["a" "new"]]←1 2 3
LENGTH ERROR
      T.b.[[0 7]]←0
INDEX ERROR
      T.b.[[0 1]]+←1 'x' 2
LENGTH ERROR
      T.b.[[0 1]]÷←[2 'x']
DOMAIN ERROR
      T.b,←2 2 2⍴0
RANK ERROR
      T
["a":1 "b":[1 2 3]]

⍝ Missing keys are added, with records on the way
      T←⍬:⍬ ⋄ T.a.b←1 ⋄ T.["c"].d←2 ⋄ ("e" "f"⊃T)←3 ⋄ T
["a":["b":1] "c":["d":2] "e":["f":3]]
      T.g+←1
INDEX ERROR
      m←["r" "s";"x" "y"]:[1 2⋄3 4] ⋄ m.["t" "z"]←9 ⋄ m
  x y z
r 1 2 0
s 3 4 0
t 0 0 9
      m.r.w←0
INDEX ERROR

⍝ A keyed value lines up by key
      m←["r" "s";"x" "y"]:[1 2⋄3 4] ⋄ m.r←["y":8 "x":7 "z":0] ⋄ m
  x y
r 7 8
s 3 4
      m.s←["y":8]
INDEX ERROR

⍝ A modified write calls its function once for each time that an item is selected
      v←0 0 ⋄ v.[[1 1]]+←5 ⋄ v
0 10
      (5⍴v)+←1 ⋄ v
3 12
      v.[[0 1]]{⍺,⍵}←8 9 ⋄ v
(3 8⋄12 9)
      v₀⌽← ⋄ v
(8 3⋄12 9)
      1+v₁,←2
3

⍝ Any function that only selects can be a target
      x←1 2 3 4 ⋄ ((x>2)#x)←0 ⋄ x
1 2 0 0
      tail←{1↓⍵} ⋄ (tail x)←7 8 9 ⋄ x
1 7 8 9
      (6↑x)←⍳6 ⋄ x
0 1 2 3
      n←[1 2;3 4] ⋄ (∊n)←⍳4 ⋄ n
(0 1⋄2 3)
      (↑¨n)←8 9 ⋄ n
(8 1⋄9 3)
      (↑n)←"whole" ⋄ n
["whole" [9 3]]
      ([[[0 1] [1 0]]]⌷n)←'H' 0 ⋄ n
["wHole" [0 3]]
      m←2 2⍴0 ⋄ (0 0⍉m)←1 ⋄ m
1 0
0 1
      (⊢m)←"new" ⋄ m
new
      (0+x)←0
DOMAIN ERROR
      (⊣/x)←0
DOMAIN ERROR

⍝ Writes keep exact and approximate numbers apart
      x←[1 2]ₓ ⋄ x₀←2.5 ⋄ x
2.5 2ₓ
      x₁←3 ⋄ x
2.5 3

⍝ Destructuring
      [a [b c]]←1 (2 3) ⋄ [a b c]
1 2 3
      [a b]←[1 2⋄3 4] ⋄ b
3 4
      [a b]←5 ⋄ [a b]+←1 2 ⋄ [a b]
6 7
      [a b]←1 2 3
LENGTH ERROR
      [top: k:b]←["k":2 "top":1] ⋄ top b
1 2
      [z:]←["k":2]
VALUE ERROR
      [z:]←1 2
DOMAIN ERROR

⍝ Only plain assignment makes a name
      y+←1
VALUE ERROR
      y₀←1
VALUE ERROR

⍝ Attached inverses
      double←{⍵×2} ⋄ double⁻¹←{⍵÷2}
      double⁻¹ 8
4
      1+@double 3
4
      (double⁻¹)⁻¹ 8
16
      n←1 ⋄ n⁻¹←-
SYNTAX ERROR
