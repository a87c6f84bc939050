#!/usr/bin/env burin
⍝ Tokens that a grammar could get wrong, such as "this quote. The file parses, but isn't meant to run.
#!3
texts←["a""b" "" '"' ''' '' '⍝' "⍝" "two
lines" '\' "\"]
numbers←1.5.5 ¯.5 1e3 1e¯3 2ₑ3 1j¯2 ∞j1 ¯∞ 1r3 2ᵣ6 3ᵣ 4ₓ 4ₓ₁ 1.5ₛ ⍬ ⍬ₓ₂ ⋄ 1e+3 ⋄ 1j ⋄ 2R3
names←[größe 名前 😀 a∆b %&^ f2 p_12q k_+ k_" k_⍝ _tmp _( _]
[_ x]←(_) ⋄ _←1
t.x2 t.a.b_1c +.×m.[0] t.(x) v.5 f.g
m₁ ₂ m₁₂ m₋₁ x² x¹⁰ f⁻¹ mᵀ fᵘ xₓ xₓ₄ xₐ ÷ᵣ xⱼy xₑy
op←{"length"::$e ⋄ ⍺←$t ⋄ ⍵>0?⍶ ∇ ⍵;⍹⍢⍣2⁝⎕←•ucs65 •UCS $a}
["k":1 w:]
