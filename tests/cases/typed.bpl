⍝ Recursion, tail calls and calls of other dfns
      fib←{⍵<2?⍵;(∇⍵-1)+∇⍵-2} ⋄ fib 15
610
      factorial←{⍵=0?1;⍵×∇ ⍵-1} ⋄ factorial¨0 5 10
1 120 3628800
      steps←{⍵=1?⍺;0=2|⍵?(⍺+1)∇⍵÷2;(⍺+1)∇1+3×⍵} ⋄ ⌈/(0 steps¨ ↦100)
118

⍝ A result keeps its weakness, whichever body gave it
      pick←{⍵>0?1;⍵}
      1ₛ+pick(↑[2])
2ₛ
      1ₛ+pick(↑[¯2])
¯1

⍝ A loop goes on in the interpreter when its kinds change
      {⍵<¯3?√⍵;∇⍵-1}400
0ⱼ2
      {⍵=0?"done";∇⍵-1}400
done
      +/{√⍵}¨400-⍳402
5343.12753ⱼ1

⍝ Writes happen once, up to an error
      count←0 ⋄ seen←400⍴0
      {count+←1 ⋄ seen.[⍵]+←1 ⋄ ∇⍵+1}0
INDEX ERROR
      [count (+/seen) (⌈/seen)]
401 400 1

⍝ A write doesn't show through a copy, or through a value read before it
      v←⍳400 ⋄ copy←v
      _←{v.[⍵]←0}¨⍳400
      [(+/v) (+/copy)]
0 79800
      +/{old←v ⋄ v.[⍵]←1 ⋄ old.[⍵]}¨⍳400
0

⍝ Code follows its outer names as they change
      k←2 ⋄ g←{⍵+k} ⋄ f←{g ⍵×k}
      +/f¨⍳400
160400
      k←3ₓ ⋄ +/f¨⍳400
240600
      g←- ⋄ +/f¨⍳400
¯239400
      k←1 2 ⋄ +/f¨⍳400
¯79800 ¯159600

⍝ Short vectors
      {[a b]←⍵ ⋄ [b;1000|a+b]}⍣400⊢0 1
675 901
      +/{+/⍵×⌽⍵}⍤1⊢400 3⍴⍳7
11572

⍝ What is printed before a failure is printed once, and random numbers are drawn once
      count←0 ⋄ +/{count+←1 ⋄ 0=150|⍵?⎕←⍵ ⋄ √299-⍵;0}¨⍳301
0
150
300
29.49817208ⱼ1
      count
301

⍝ Inner dfns read and write the locals of a compiled dfn
      queens←{n←⍵ ⋄ place←{n=≢⍵?1ₓ;rows←⍵ ⋄ gap←(≢⍵)-⍳≢⍵ ⋄ +/{∨/(rows=⍵)∨gap=|rows-⍵?0ₓ;place rows,⍵}¨⍳n} ⋄ place ⍳0ₓ}
      queens 6ₓ
4ₓ
      sort←{a←⍵ ⋄ sink←{⍵=0?0;a.[⍵-1]≤a.[⍵]?0;a.[[⍵-1;⍵]]←a.[[⍵;⍵-1]] ⋄ ∇⍵-1} ⋄ _←sink¨⍳≢a ⋄ a}
      +/{(⍳5)≡sort 5|⍵+⌽⍳5}¨⍳300
300ₓ

⍝ A guard in a compiled dfn sees the writes that came before the error
      count←0 ⋄ +/{"index"::count ⋄ count+←1 ⋄ (⍳298).[⍵]}¨⍳300
44852

⍝ Calls nest as deep as in the interpreter
      down←{⍵=0?0;1+∇⍵-1} ⋄ down 19999
19999
      down 20000
LIMIT ERROR
