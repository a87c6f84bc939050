⍝ Reshape cycles, truncates and fills
      2 3⍴1 2 3 4
1 2 3
4 1 2
      2⍴"hello"
he
      3⍴0⍴⊂"ab"
"  " "  " "  "
      ⍬⍴7 8
⊂7
      ⍴0 4⍴1
[0 4]ₓ
      2 ¯1⍴0
DOMAIN ERROR
      1e6 1e6 1e6⍴0
LIMIT ERROR

⍝ A left argument of higher rank runs once for each row
      [1 2⋄2 1]⍴7
7 7
0 0

7 0
7 0
      [[1]⋄[3]]↑"xy"
x  
xy 
      ⍴(0 2⍴0)⍴5
[0 0 0]ₓ

⍝ Ravel and Table
      ,2 2⍴"abcd"
abcd
      ,⊂1 2
[[1 2]]
      ⍴,⍠0 1⊢2 3 4⍴0
[6 4]ₓ
      ⍴,⍠⍬⊢2 3⍴0
[2 3 1]ₓ
      ,⍠0 2⊢2 3 4⍴0
DOMAIN ERROR
      ⍴⍪9
[1 1]ₓ
      ⍴⍪2 3 4⍴0
[2 12]ₓ

⍝ Take and Drop
      ¯5↑1 2 3
0 0 1 2 3
      2 ¯3↑2 2⍴1 2 3 4
0 1 2
0 3 4
      2 2↑9
9 0
0 0
      3↑["ab" 1]
"ab" 1 "  "
      1↑⍠1⊢[1 2⋄3 4]
1
3
      ¯1↓"abc"
ab
      9↓["ab" 1]
0⍴⊂"  "
      1 1↓1 2
RANK ERROR
      1 1↑⍠0⊢[1 2⋄3 4]
LENGTH ERROR
      1e12↑1 2
LIMIT ERROR

⍝ First
      ↑[1 2⋄3 4]
1 2
      ↑⊂"ab"
ab
      ↑0⍴⊂1 'a'
0 ' '
      ↑0 2⍴'x'
  

⍝ A chosen fill takes the kind of the data
      4↑⍠["fill":300] [1 2]ₓ
[1 2 300 300]ₓ
      3↑⍠["fill":300] [1 2]ₓ₁
DOMAIN ERROR
      2↑⍠["fill":'*'] 1 2
DOMAIN ERROR
      3↑⍠["fill":"none"] ["a" "b"]
"a" "b" "none"
      2⍴⍠["fill":7] ⍬
7 7
      ↑⍠["fill":7] ⍬
7
      1 0 1#⁻¹⍠["fill":'-'] "ab"
a-b
      ⊃⍠["fill":'.'] ["a" "bcd"]
a..
bcd
      $n⊃⍠["fill":¯1] 5 6
¯1
      ⍉⍠["fill":0] 1 2
DOMAIN ERROR

⍝ Reverse and Rotate
      ⌽[1 2⋄3 4]
2 1
4 3
      ⊖[1 2⋄3 4]
3 4
1 2
      7⌽"abcde"
cdeab
      ¯1⊖[1 2⋄3 4⋄5 6]
5 6
1 2
3 4
      0 1 ¯1⊖3 3⍴⍳9
0 4 8
3 7 2
6 1 5
      1 2⌽⁻¹1 2⌽2 3⍴⍳6
0 1 2
3 4 5
      3⌽⍬
⍬
      1 2⌽1 2 3
LENGTH ERROR
      ⌽⍠2⊢[1 2⋄3 4]
DOMAIN ERROR

⍝ Transpose, diagonals, splits and merges
      ⍉2 3⍴⍳6
0 3
1 4
2 5
      ⍴2 0⍉2 3 4⍴0
[3 4 2]ₓ
      0 0⍉2 3⍴⍳6
0 4
      [[1 2;0 ∞]]⍉⍳6
0 3
1 4
2 5
      [[1 0]]⍉⁻¹2 3⍴⍳6
0 3 1 4 2 5
      0 2⍉2 3⍴0
RANK ERROR
      [[0 4;1 ∞]]⍉⍳6
LENGTH ERROR
      0 0⍉⁻¹2 2⍴0
DOMAIN ERROR
      m←70 90⍴⍳6300 ⋄ (⍉m)≡(⍳90)+⊗90×⍳70
$t

⍝ Catenate extends units and lower ranks
      0,[1 2⋄3 4]
0 1 2
0 3 4
      [1 2⋄3 4]⍪5 6
1 2
3 4
5 6
      [1 2⋄3 4],⍠0⊢9
1 2
3 4
9 9
      "ab",1
'a' 'b' 1
      1 2 3,[1 2⋄3 4]
LENGTH ERROR
      1 2,2 2 2⍴0
RANK ERROR

⍝ Joining widens numbers, and an empty argument has no say
      $t,2ₓ
[1 2]ₓ
      1ₓ,0.5
1 0.5
      1ₛ,2
[1 2]ₛ
      1r2,0.5
1ᵣ2 0.5
      ⍬,$t
[$t]
      "",⍬
""
      1ₓ₁,300ₓ
DOMAIN ERROR

⍝ Appending leaves other names alone
      a←1 2 ⋄ b←a ⋄ a,←3 ⋄ a,←4 5 ⋄ [a b]
(1 2 3 4 5⋄1 2)
      v←[1 2]ₓ ⋄ v,←100000ₓ ⋄ v,←0.5 ⋄ v,←'a' ⋄ v
1 2 100000 0.5 'a'
      w←2↓⍳5 ⋄ w,←9 ⋄ w
2 3 4 9

⍝ Enclose, Split and Mix
      ⊂⊂1
⊂⊂1
      ⊆"ab"
⊂"ab"
      ⊆"ab" "c"
"ab" "c"
      ↓⍠0⊢[1 2⋄3 4]
(1 3⋄2 4)
      ⊂⍠2 0⊢2 1 2⍴⍳4
[[0 2⋄1 3]]
      ↓0 2⍴0
0⍴⊂[0 0]
      ⊃[1 2 3;[4]]
1 2 3
4 0 0
      ⊃[[1]ₓ [2.5]]
1  
2.5
      ⊃⍠0 [1 2 3;4 5 6]
1 4
2 5
3 6
      ⍴⊃0⍴⊂2 3⍴0
[0 2 3]ₓ

⍝ Enlist and Depth
      ∊[1 [2 [3 "ab"]] ⍬]
1 2 3 'a' 'b'
      ∊[[1]ₓ [2.5]]
1ₓ 2.5
      ∊["" ⍬]
""
      ≡[1 [2 [3]]]
3ₓ
      ≡0⍴⊂"a"
2ₓ
      ≡{[⍵ ⍵]}⍣100⊢1
100ₓ

⍝ Partitions
      0 1 0 2⊂"abcd"
"bc" "" "d"
      1 0 1⊂"ab"
"ab" ""
      0⊂"ab"
0⍴⊂""
      1 1 0 2 1 3⊆"abcdef"
"ab" "de" "f"
      1 0 1⊆⍠1⊢2 3⍴⍳6
[[[0]⋄[3]] [[2]⋄[5]]]
      1 1⊆"abc"
LENGTH ERROR
      ¯1⊂"ab"
DOMAIN ERROR

⍝ Replicate and Expand
      $t $f $t#"abc"
ac
      2 ¯1 0 6#1 2 3 4
1 1 0 4 4 4 4 4 4
      3#⍠1⊢[[1]⋄[2]]
1 1 1
2 2 2
      1 2#"x"
xxx
      1 0 2#⁻¹"abb"
a b
      3#⁻¹1 1 1 2 2 2
1 2
      1 2#1 2 3
LENGTH ERROR
      2#⁻¹1 2 3
DOMAIN ERROR
      1e12#1 2
LIMIT ERROR

⍝ Runs
      #1 1 2 1
(2ₓ 1ₓ 1ₓ⋄1 2 1)
      #⁻¹[2 0 1;"xyz"]
xxz
      #⍬
[⍬ₓ ⍬]

⍝ Indices
      ⍳¯3ₓ
[2 1 0]ₓ
      ⍳3ₓ₁
[0 1 2]ₓ₁
      ⍳2ᵣ
0ᵣ 1ᵣ
      ⍳1 ¯2
[0 1] [0 0]
      ⍳⍬
⊂⍬
      ⍳1.5
DOMAIN ERROR
      ⍳1e12
LIMIT ERROR

⍝ Windows
      2↕"abc"
ab
bc
      [[2]⋄[3]]↕⍳7
0 1
3 4
      ¯4↕1 2 3
0 1 2 3
1 2 3 0
      ["size":5 "edge":"reflect"]↕1 2 3
3 2 1 2 3
2 1 2 3 2
1 2 3 2 1
      ["size":5 "edge":"symmetric"]↕1 2 3
2 1 1 2 3
1 1 2 3 3
1 2 3 3 2
      ["size":¯3 "fill":9]↕1 2
9 1 2
1 2 9
      ⍴2 2↕3 4 5⍴0
[2 3 2 2 5]ₓ
      +/∘,⌺3 3⊢2 2⍴1 2 3 4
10 10
10 10
      ¯6↕1 2 3
DOMAIN ERROR
      ["step":2]↕1 2
DOMAIN ERROR

⍝ Index
      m←3 4⍴⍳12
      [¯1;0 0]⌷m
8 8
      [: 2]⌷m
2 6 10
      ⍴[¯∞ ∞ ¯∞]⌷m
[1 3 4 1]ₓ
      [[0 $n] 1]⌷m
1 0
      [[[2 3] [0 1]]]⌷m
11 1
      m.[[0 2] [1 3]]
1 11
      3⌷⍠1 m
3 7 11
      3⌷m
INDEX ERROR
      0 0 0⌷m
INDEX ERROR
      0.5⌷m
DOMAIN ERROR
      m.[[0 1] [0 1 2]]
LENGTH ERROR

⍝ Paths enter nested items
      n←[1 2;3 4 5]
      1 ¯1⊃n
5
      [[[1 2] [0 0]]]⌷n
5 1
      [[1 0]]⊃[1 2⋄3 4]
3
      0⊃""
' '
      2⊃n
INDEX ERROR
      [[0 0]]⊃n
RANK ERROR

⍝ An inverse checks its answer
      "ab",⁻¹"abcd"
cd
      (⍪↢9)⁻¹[1 2⋄9 9]
1 2
      "x",⁻¹"abcd"
DOMAIN ERROR
      1,⁻¹1
DOMAIN ERROR
      2↕⁻¹[1 2⋄2 3]
1 2 3
      2↕⁻¹[1 2⋄3 4]
DOMAIN ERROR
      1 0 1⊂⁻¹"ab" "c"
abc
      (⊂⍠0)⁻¹[1 2;3 4]
1 3
2 4
      2↑⁻¹1 2
DOMAIN ERROR
