⍝ Products with a kernel of their own give what calling the functions does
      d←40 40⍴1+7|⍳41 ⋄ d.[3]←∞ ⋄ (d⌊.+d)≡d⌊.{⍺+⍵}d
$t
      p←130 130⍴0=9|⍳11 ⋄ ((3↑p)∨.∧p)≡(3↑p)∨.{⍺∧⍵}p
$t

⍝ A product that threads share has all its rows, and so has one of a single row
      m←300 200⍴7|⍳13 ⋄ v←5|⍳300 ⋄ (v+.×m)≡+⌿v×m
$t
      ((40↑⍉m)+.×m)≡(40↑⍉m){+⌿⍺×⍵}⍤1 2⊢m
$t

⍝ A sliding fold joins the calls around it, along any axis
      x←2 3 1500⍴0.25×7|⍳13 ⋄ ({1+⌈/12↕⍵}⍤1⊢x)≡1+⌈⌿⊃{1489↑⍤1⊢⍵↓⍤1⊢x}¨⍳12
$t
      +/,(+/⍠1⊢10↕3000 4⍴x)÷2
41407.5

⍝ An arcsine beyond 1 is complex in a chain too
      2↑1○⁻¹2×1e4⍴0.25 1
0.5235987756 1.570796327ⱼ1.316957897

⍝ The totals of short rows join the pass that uses them, whatever else reads them
      m←300 30⍴1+7|⍳13 ⋄ top←⌈/m ⋄ d←m-top ⋄ sums←+/d
      ({⍵-⌈/⍵}⍤1⊢m)≡d
$t
      ({e←⍵-⌈/⍵ ⋄ e×+/e}⍤1⊢m)≡d×sums
$t
      ({t←⌈/⍵ ⋄ t++/⍵-t}m)≡top+sums
$t
      (1⊖m-⌈/m)≡1⊖d
$t
      n←900 10⍴m ⋄ e←n-⌊/n
      (m{(,⍺-⌈/⍺)+,⍵-⌊/⍵}n)≡(,d)+,e
$t
