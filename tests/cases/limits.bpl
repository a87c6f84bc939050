⍝ Nesting has a limit, and a value at the limit can be shown, compared and dropped
      x←⊂⍣4000⊢1 ⋄ y←⊂⍣4000⊢2 ⋄ n←0
      x≡y ⋄ ≢•literal⁻¹ x ⋄ x←0
$f
4002ₓ
      ⊂y
LIMIT ERROR

⍝ Shared items stand for a huge value, which has a fill all the same
      x←{[⍵ ⍵]}⍣100⊢1 ⋄ 0
0
      ≢3↑x ⋄ ≡↑0⍴⊂x
3ₓ
100ₓ

⍝ Sizes are refused before anything is built
      ⍳1e12
LIMIT ERROR
      (65⍴1)⍴0
LIMIT ERROR
      3r2*1000000000000ₓ
LIMIT ERROR
      10001⍕1
LIMIT ERROR

⍝ An empty array with a long axis costs nothing to show
      •prefs ["box":$t "edges":1] ⋄ 4e9 0⍴0
┌⊖┐
↓0│
│⋮│
│0│
└~┘

⍝ Runaway recursion, by any route, can be caught
      {"limit"::"caught" ⋄ {1+∇⍵}0}0
caught
      again←"⍎again" ⋄ ⍎again
LIMIT ERROR
