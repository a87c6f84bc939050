⍝ Reduce goes from the right, and scan from the left
      -/1 2 3
2
      10-/1 2 3
¯8
      -\1 2 3
1 ¯1 ¯4
      10{⍺-⍵}⍀[1 2⋄3 4]
9 8
6 4
      ≠\1 0 1
1 1 0
      -/⍠1 0⊢2 2⍴⍳4
¯4
      +/⍠0⊢5
DOMAIN ERROR
      1/1 2
DOMAIN ERROR

⍝ An empty axis needs an identity or a seed
      +/0⍴⊂1 2
0 0
      {⍺+⍵}/⍬
DOMAIN ERROR
      7{⍺+⍵}/2 0⍴0
7 7
      16ₓ+/⍬
16
      {⍺+⍵}/0 3⍴0
⍬

⍝ Each keeps results whole, and Rank assembles them
      ⍳¨1 2
(0⋄0 1)
      ⍳⍤0⊢1 2
0 0
0 1
      ⨸¨6 8
(2 3⋄2 2 2)ₓ
      ["a":1 "b":2],¨["b":3 "c":4]
["a":[1 0] "b":[2 3] "c":[0 4]]
      1 2+⍤0 1⊢[1 2⋄3 4]
2 3
5 6
      1 2+⍤1⊢[1 2⋄3 4]
2 4
4 6
      [1 2]+⍤{≢⍴⍺}[10 20⋄30 40]
11 22
31 42
      7¨1 2
7 7

⍝ With no cells, the operand runs once on prototypes
      {⎕←⍵ ⋄ "ab"}¨⍬
0
0⍴⊂"  "
      ⍴{3⍴⍵}⍤1⊢0 2⍴0
[0 3]ₓ
      {1÷'a'}¨""
⍬
      {100⊃"abc"}¨⍬
""
      ⍴{2⍴⍺}⌸⍬
[0 2]ₓ

⍝ Axis
      m←2 3⍴⍳6
      {+/⍵}⍠0 m
3 5 7
      {⌽⍵}⍠0 m
3 4 5
0 1 2
      10 20{⍺+⍵}⍠0 m
10 11 12
23 24 25
      ⍴{,⍵}⍠0 1⊢2 3 4⍴0
[6 4]ₓ
      {+/⍵}⍠"r"⊢["r":2 "c":3]⍴m
["c":3]⍴[3 5 7]
      {⍵}⍠2 m
DOMAIN ERROR
      (4↑)⍠["fill":9] 1 2
1 2 9 9
      {⍵}⍠["fill":9] 1 2
DOMAIN ERROR

⍝ Products
      1 2,⊗3 4
[1 3] [1 4]
[2 3] [2 4]
      [1 2⋄3 4]{⍺+⍵}.{⍺×⍵}[5 6]
17 39
      ["a":1 "b":2]{⍺+⍵}.×["b":10 "a":100]
120
      1 2{⍺+⍵}.×1 2 3
LENGTH ERROR
      {⍺-⍵}.×[2 1 0⋄1 3 1⋄0 1 4]
18

⍝ Key
      "abab"{[⍺ +/⍵]}⌸1 2 3 4
a 4
b 6
      {⊂⍵}⌸["p":1 "q":2 "r":1]
("p" "r"⋄"q")
      "abab"(+/⊢)⌸1 2 3 4
4 6
      "abab"(⌈⌿⊢)⌸[1 2 3 4]ₓ
[3 4]ₓ
      "abab"(+⌿⊢)⌸4 2⍴⍳8
4  6
8 10
      (≢⊢)⌸"banana"
[1 3 2]ₓ
      1 2{⍵}⌸1 2 3
LENGTH ERROR

⍝ Stencil
      +/⌺3⊢1 2 3 4
3 6 9 7
      {⊂⍵}⌺["size":3 "edge":"wrap"]⊢"abc"
"cab" "abc" "bca"

⍝ Power
      2×⍣3⊢1
8
      ≥⍣[3 ¯2 [0 1]]10
[13 8 [10 11]]
      {⎕←⍵+1}⍣[2 1 2]0
1
2
2 1 2
      {⌊⍵÷2}⍣∞⊢9
0ₓ
      ⊽⍣{⍺>20}1
32
      ⊽⍣[{⍺>4}]1
1 2 4 8
      ⊽⍣1.5⊢1
DOMAIN ERROR

⍝ Agenda
      1⍚[+ ×]3
1ₓ
      (0≤)⍚[0 √]¯4 9 16
0 3 4
      3 1 4 <⍚[⊣ ⊢] 2 5 1
3 5 4
      0 1⍚[+/ ⊢][1 2⋄3 4]
3 3
3 4
      0 $n 1⍚[- ⊢]1 2 3
¯1 0 3
      {3<+⌿⍵}⍚[⊢ -]["i":2 "j":2]⍴⍳4
0 ¯1
2 ¯3
      2⍚[+ ×]3
INDEX ERROR
      0 1⍚[+ ×]3
RANK ERROR

⍝ Under, with positions or a mask
      -@[0 ¯1]1 2 3
¯1 2 ¯3
      0@[[1 0]][1 2;3 4]
(1 2⋄0 4)
      10 20 30+@[0 2]1 2 3
11 2 33
      10 20 30+@[0>]¯1 2 ¯3
9 2 27
      5@[{1}]1 2
5 5
      -@5⊢1 2
INDEX ERROR

⍝ Under, through any function that selects
      -@{(⍵>1)#⍵}⊢1 2 3
1 ¯2 ¯3
      +\@∊[3 1 0] [2 5]
(3 4 4⋄2 5)
      {⍳≢⍵}@<30 10 20
[2 0 1]ₓ
      ⌽¨@(1 1 0⊆)1 2 3
2 1 3
      ⌽@(↑⍤1)[1 2⋄3 4]
3 2
1 4
      -@{[a b]←⍵ ⋄ b}1 2
1 ¯2
      -@{⍵.(a)}["a":1 "b":2]
["a":¯1 "b":2]
      -@(5↑)1 2 3
¯1 ¯2 ¯3
      -@(["size":¯3 "fill":2]↕)1 2 3
¯1 ¯2 ¯3
      1↓@⌽1 2 3
LENGTH ERROR
      ≥@{[⍵₀ 5]}1 2
DOMAIN ERROR

⍝ Under, through the inverse of any other function
      ⌊@(10×)1.25
1.2
      ≥@•ucs"ab"
bc
      ⌽@(-@0)1 2
¯2 ¯1
      -@(2×1↓)1 2
DOMAIN ERROR

⍝ A tracked value that outlives its Under is an ordinary value
      kept←0 ⋄ -@{kept⊢←⍵ ⋄ 1↑⍵}1 2
¯1 2
      kept,←3 ⋄ kept×2
2 4 6

⍝ Inverses of derived functions
      (32+1.8×)⁻¹212
100
      (-↢3)⁻¹7
10
      1(+⍥⊽)⁻¹8
3
      ((-¨)↢1 2)⁻¹9 9
10 11
      (⌽⍤1)⁻¹[1 2⋄3 4]
2 1
4 3
      (+\⍠0)⁻¹[1 2⋄4 6]
1 2
3 4
      1 2+⊗⁻¹[11 21⋄12 22]
10 20
      1 2+⊗⁻¹[11 21⋄12 0]
DOMAIN ERROR
      ×⍨⁻¹9
3
      (⊽⍣3)⁻¹16
2
      (+/÷≢)⁻¹1
DOMAIN ERROR

⍝ Bitwise takes any Boolean function
      6{⍺>⍵}ᵇ3
4ₓ
      6+ᵇ3
DOMAIN ERROR

⍝ Functions show as source, and match by their parts
      1+2×
1↣+∘(2↣×)
      -+/÷≢
-∘(+/÷≢)
      (+-×)/
(+-×)/
      1↣2
1↣(2⍨)
      ⊢.a
⊢.a
      [1+]≡[1↣+]
$t
      [{⍵}]≡[{⍵}]
$f
      1(2×)3
SYNTAX ERROR

⍝ Calls that wait to be fused keep their errors and effects in order
      x←⍳5000
      +/(x-1)×x+1
41654162500
      (⎕←1)+x+x×'a'
DOMAIN ERROR
      +⌿(2 3⍴x)×2
6 10 14
      (x×2)+1 2
LENGTH ERROR

⍝ A pervasive function under Rank pairs frames of different ranks
      [1 2⋄3 4]-⍤1⊢10 20
¯9 ¯18
¯7 ¯16
      p←[1 2⋄4 8] ⋄ (p-⍤1⍤1 2 p)≡p{⍺-⍵}⍤1⍤1 2 p
$t
      ["a":1 "b":2]+⍤0 1⊢["x":10 "y":20]
   x  y
a 11 21
b 12 22
      1 2 3-⍤1⊢[1 2⋄3 4]
LENGTH ERROR

⍝ Reducing by catenate
      ,/"ab" 'c' "" "de"
abcde
      ,/[1ₓ 2.5 'a']
1ₓ 2.5 'a'
      ⍪/[[1 2⋄3 4] [5 6]]
1 2
3 4
5 6
