⍝ Index of and Member compare major cells
      5 6 5⍳5 7 6
[0 3 1]ₓ
      [1 2⋄3 4]⍳3 4
1ₓ
      "ox" "cat"⍳["cat" "c"]
[1 2]ₓ
      [1 9⋄2 1]∊1 2
$t $f
$t $t
      [3 4⋄4 3]∊[1 2⋄3 4]
$t $f
      5⍳5
RANK ERROR
      [1 2⋄3 4]⍳1
RANK ERROR
      [1 2⋄3 4]⍳1 2 3
LENGTH ERROR

⍝ Searches compare values, whatever their kinds
      [1 2]ₓ⍳2 1.5 $t 2r1 1ₛ 'a'
[1 2 0 1 0 2]ₓ
      (⍳20)⍳(⍳20ₓ)+0ₓ₁
[0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19]ₓ
      $n 1⍳$n
0ₓ
      [⍬ ""]⍳[""]
[1]ₓ
      9007199254740993ₓ∊[9007199254740992]ₓ
$f

⍝ Tolerance applies at every size
      0.3∊[0.1+0.2]
$t
      x←0.1×1+⍳1000 ⋄ (⍳1000)≡x⍳x×1+3e¯15
$t
      ≢∪x,x×1-3e¯15
1000ₓ
      +/(x,¨'a')∊(x×1+3e¯15),¨'a'
1000ₓ
      +/x∊x×1+1e¯13
0ₓ
      ≢∪1+8e¯15×⍳5
1ₓ

⍝ Without Mathish there is none
      •prefs ["mathish":$f] ⋄ ≢∪1+8e¯15×⍳5
5ₓ

⍝ Match
      1 2≡[1 2]ₓ
$t
      5≡⊂5
$f
      ⍬≡""
$f
      [1 [2 $n]]≡[1 [2 $n]]
$t
      [+ -]≢[+ ×]
$t

⍝ Distinct cells
      ∪"mississippi"
misp
      ∩3 1 3 2 2
3 2
      ≠[1 2⋄3 4⋄1 2]
$t $t $f
      =7 8 7
$t $f $t
$f $t $f
      ⍷"abab"
(0 2⋄1 3)ₓ
      ∪5
[5]
      ⍷⍬
0⍴⊂⍬ₓ

⍝ Sets keep order and repeats
      3 1 3 2~[1]
3 3 2
      3 1 3 2∩3 2
3 3 2
      1 1∪2 1 2
1 1 2 2
      [1 2⋄3 4]∪5 6
1 2
3 4
5 6
      [1 2⋄3 4]~1 2
RANK ERROR
      1 2~1
RANK ERROR

⍝ Find
      "aa"⍷"aaab"
$t $t $f $f
      [1 2⋄3 4]⍷[0 1 2⋄0 3 4]
$f $t $f
$f $f $f
      ⍬⍷1 2
$t $t
      1 2 3⍷1 2
$f $f
      "ab" 1⍷0 "ab" 1
$f $t $f

⍝ Grades are stable in both directions
      ⍋2 1 2 1
[1 3 0 2]ₓ
      ⍒2 1 2 1
[0 2 1 3]ₓ
      ⍋[2 0⋄1 9⋄1 2]
[2 1 0]ₓ
      ⍒"b" "" "ab" "a" "b"
[0 4 2 3 1]ₓ
      ⍋5
RANK ERROR
      ⍋[+ -]
DOMAIN ERROR

⍝ Numbers come before characters, and those before arrays
      <[[1] 'a' $n 2 ¯∞ 1j1 1r2]
[¯∞ 1ᵣ2 1ⱼ1 2 $n 'a' [1]]
      >"ab" [2] [1 2⋄]
["ba" [2] [1 2⋄]]

⍝ A large sort is a permutation in order
      v←1000003|7919×⍳100000 ⋄ s←<v÷7
      ∧/(¯1↓s)≤1↓s
$t
      s≡[⍋v]⌷v÷7
$t

⍝ Collation
      "zyx"⍋"xqzy"
[2 3 0 1]ₓ
      ["ab"⋄"AB"]⍋["Ab"⋄"b "⋄"ab"⋄"aB"]
[2 3 0 1]ₓ
      "ab"⍋1 2
DOMAIN ERROR

⍝ Where and Interval index
      ⍸$f $t $t
[1 2]ₓ
      ⍸2 0 1
[0 0 2]ₓ
      ⍸[0 1⋄1 0]
(0 1⋄1 0)ₓ
      ⍸1 ¯1
DOMAIN ERROR
      10 20⍸9 10 25
[0 1 2]ₓ
      "b" "d"⍸"a" "cat" "e"
[0 1 2]ₓ

⍝ Inverses
      ⍋⁻¹1 2 0
[2 0 1]ₓ
      ⍒⁻¹1 2 0
[0 2 1]ₓ
      ⍋⁻¹0 0
DOMAIN ERROR
      ⍸⁻¹1 1 3
[0 2 0 1]ₓ
      ⍸⁻¹[[0 1] [1 0]]
[0 1
 1 0]ₓ
      "xyz"⍳⁻¹2 0
zx
      "xyz"⍳⁻¹3
DOMAIN ERROR
