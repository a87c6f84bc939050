⍝ A bad record of settings changes none of them
      •prefs ["prec":3 "limit":¯1]
DOMAIN ERROR
      •prefs ["prec":3 "colour":$t]
DOMAIN ERROR
      (•prefs ⍬).prec
10ₓ
      •prefs 1
RANK ERROR
      1 •prefs ⍬
SYNTAX ERROR

⍝ Only a header sets the aliases
      1 ⋄ •prefs ["hanzi_aliases":$t]
1
DOMAIN ERROR
      •prefs ["hanzi_aliases":$t] ⋄ 1加2
3

⍝ The default width follows the kinds until it is set
      •prefs ["kinds":"static"] ⋄ (•prefs ⍬).float
32ₓ
      •prefs ["float":16 "kinds":"dynamic"] ⋄ •float 1
16ₓ

⍝ Code points keep structure and labels
      •ucs ["a":"x" "b":97] ⋄ •ucs 2 1⍴97 ⋄ •ucs ⍬ ⋄ •ucs ""
["a":[120]ₓ "b":'a']
a
a
""
⍬ₓ
      "UTF-16" •ucs "😀" ⋄ "UTF-16" •ucs⁻¹ 55357 56832
[55357 56832]ₓ
😀
      •ucs 55296
DOMAIN ERROR
      "UTF-8" •ucs 256
DOMAIN ERROR
      "UTF-8" •ucs 2 2⍴97
RANK ERROR

⍝ Case
      ¯1 •c "ΟΔΟΣ" ⋄ 1 •c 1 2⍴"ßa" ⋄ •c [+ 'A' 1]
οδος
ßA
[+ 'a' 1]
      2 •c "a"
DOMAIN ERROR

⍝ Float widths
      •float 0⍴⊂1ₕ ⋄ •float 1j2ₛ ⋄ •float 1ₓ ⋄ 16 •float [1 [2ₓ]]
16ₓ
32ₓ
64ₓ
[1ₕ [2]ₕ]
      •float [1 'a']
DOMAIN ERROR

⍝ Names are seen as the running code sees them
      k←1 ⋄ {k←- ⋄ t←⍵ ⋄ [(•nc "k" "⍵" "⍺") (•nl 2)]}0
(3ₓ 2ₓ 0ₓ⋄"t")
      {k←⍵ ⋄ _←•ex "k" ⋄ k}9
1
      •nc ["x":"+" "y":"•json" "z":"/"]
["x":3 "y":3 "z":¯1]ₓ
      •nl 3
0⍴⊂""
      •src "k"
DOMAIN ERROR

⍝ Signals
      {∞::$e.(kind message) ⋄ {∞::•signal $e ⋄ "why" •signal "rank"}⍵}0
"RANK" "why"
      •signal "two words"
DOMAIN ERROR

⍝ Literals read back at any setting
      v←[1r3 2ₓ₁ $t 1j2 $n ⍬ "a""b" (•ucs 9 10) (0 2⍴⊂1ₛ) (["r":1 2]⍴5) ["k":'x' "l":'y']]
      t←•literal⁻¹ v
      •prefs ["float":16] ⋄ (t≡•literal⁻¹ •literal t)∧v≡•literal t
$t
      •literal "1⋄2"
DOMAIN ERROR
      •literal "[1 (⍎""2"")]"
DOMAIN ERROR
      •literal "(1"
SYNTAX ERROR
      •literal⁻¹ [1 [+]]
DOMAIN ERROR

⍝ Numbers from text
      •vfi "-5 +8 4. 1e-3 2ₓ 1j-2 ∞"
(1ₓ 1ₓ 1ₓ 1ₓ 1ₓ 1ₓ 1ₓ⋄¯5 8 4 0.001 2 1ⱼ¯2 ∞)
      0⊃•vfi "1+1 --1 1r0 $t ⍎1 300ₓ₁ ."
[0 0 0 0 0 0 0]ₓ
      •vfi "" ⋄ •vfi "1ₓ 2ₓ"
[⍬ₓ ⍬]
(1 1⋄1 2)ₓ

⍝ Edge modes
      [c w r s]←•edge "clamp" "wrap" "reflect" "symmetric" ⋄ p←¯2 3 4
      [(3 c p) (3 w p) (3 r p) (3 s p)]
(0 2 2⋄1 0 1⋄2 1 0⋄1 2 1)ₓ
      0 w 1 ⋄ 3 w 7 $n ⋄ 3 •edge [1 [2 3]]
$n
1 $n
[1 [2 $n]]
      3 w 0.5
DOMAIN ERROR

⍝ Fresh indices differ even after the same seed
      •prefs ["seed":1] ⋄ i←•index 2 ⋄ •prefs ["seed":1] ⋄ j←•index 2
      :⍴i+j ⋄ :⍴i+i ⋄ ⍴i+["n":2]⍴0
[2 2]ₓ
[2]ₓ
["n":2]ₓ

⍝ A renderer lasts through arithmetic, rearrangement and writes, but not reshaping
      v←{["text/plain":"<",(⍕⍵),">"]}ᵘ •mime 1 2 3
      v+1 ⋄ ⌽v ⋄ 2↑v ⋄ 2⍴v ⋄ +/v ⋄ v₀←9 ⋄ v ⋄ ⎕←v
<2 3 4>
<3 2 1>
<1 2>
1 2
6
<9 2 3>
9 2 3
      1+2×v ⋄ {⍵+1}¨v ⋄ +\v ⋄ vₓ ⋄ v.[[0 1]] ⋄ v₀←'a' ⋄ v₀←1 ⋄ v
<19 5 7>
<10 3 4>
<9 11 14>
<[9 2 3]ₓ>
<9 2>
<1 2 3>

⍝ A renderer that fails leaves the plain text
      v←{⍵+'a'+'b'}ᵘ •mime 1 2
      v
1 2
      •mime v
DOMAIN ERROR

⍝ Storage and memory
      {(•storage ⍵).kind}¨[1ₓ₂ 1r2 [1r2] 'a' 1j2ₛ]
"int16" "rational" "mixed" "character" "complex64"
      v←100⍴0.5 ⋄ (•storage 1↓v).view ⋄ (•memory [v v]).bytes
$t
832ₓ

⍝ Time
      •time "a"
DOMAIN ERROR
      1 •time 1
DOMAIN ERROR
      •delay ¯1
DOMAIN ERROR

⍝ A long text converts as its words do
      t←2e5⍴"ΟΔΟΣ " ⋄ (¯1 •c t)≡2e5⍴"οδος "
$t
