⍝ %% md
⍝ # Dfns: your own functions

⍝ %%
double←{2×⍵}
double 21
double 1 2 3

⍝ %% md
⍝ Braces make a function, called a *dfn* (say "dee-fun"). Inside it, `⍵` (`` `omega ``) stands for the argument
⍝ on the right. So `{2×⍵}` is Python's `lambda x: 2*x`. You call it as you would a glyph, with no parentheses.
⍝
⍝ **Your turn.** Define `mean`, which gives the average of a vector. It will be tried as `mean v`.

⍝ %% given
v←2 4 9

⍝ %% exercise mean
mean←{(+/⍵)÷≢⍵}
⍝ check: mean v
⍝ random: v←¿SIZE⍴20
⍝ hint: Divide the sum of `⍵` by the count of `⍵`.
⍝ hint: Start with `mean←{`. The sum is `+/⍵`, and the count is `≢⍵`.
⍝ wrong: mean←{(+/⍵)÷3}
⍝ wrong: mean←{≢⍵÷+/⍵}

⍝ %% md
⍝ ## Two arguments

⍝ %%
off←{⍵-⍵×⍺÷100}
25 off 80 200

⍝ %% md
⍝ `⍺` (`` `alpha ``) is the argument on the left. They are the first and last letters of the Greek alphabet, and
⍝ stand first and last in a call. By custom the data goes on the right, and whatever controls the work goes on
⍝ the left.
⍝
⍝ **Your turn.** Define `above`, so that `limit above v` gives the items of `v` that are greater than `limit`.

⍝ %% given
limit←4
v←3 8 5 1

⍝ %% exercise above
above←{(⍵>⍺)#⍵}
⍝ check: limit above v
⍝ input: limit←2 ⋄ v←2 3
⍝ random: limit←¿9 ⋄ v←¿SIZE⍴12
⍝ hint: Write the filter with the names first. Then put `⍺` for `limit` and `⍵` for `v`.
⍝ hint: The mask is `⍵>⍺`.
⍝ wrong: above←{(⍺>⍵)#⍵}
⍝ wrong: above←{⍵>⍺}

⍝ %% md
⍝ ## Calling one in a longer line

⍝ %%
double←{2×⍵}
plus←{⍺+⍵}
1 + double 5
1 plus double 5
- 1 plus 5
-1 plus 5

⍝ %% md
⍝ A name needs spaces round it, and spaces end runs. In the last line `-1` has become a run, so only the 1 is
⍝ negated. When a line calls a named function, leave a space after each step that should take its result.
⍝
⍝ **Your turn.** This should give the square root of `v dot v`, which is one number. Mend it.

⍝ %% given
dot←{+/⍺×⍵}
v←3 4

⍝ %% exercise length
√ v dot v
⍝ start: √v dot v
⍝ random: v←2+¿SIZE⍴9
⍝ hint: `√v` is a run, so it has become the left argument of `dot`.
⍝ hint: One space is enough.
⍝ wrong: v dot √v

⍝ %% md
⍝ ## Steps with names

⍝ %%
spread←{low←⌊/⍵ ⋄ high←⌈/⍵ ⋄ high-low}
spread 12 19 7

⍝ %% md
⍝ A dfn may have several statements, with `⋄` or a new line between them. They run in the order that they are
⍝ written, and the last gives the result. Names that it assigns are its own, and are gone when it returns.
⍝
⍝ **Your turn.** Define `rescale`, which shifts and shrinks a vector so that its least item is 0 and its
⍝ greatest is 1.

⍝ %% given
v←10 15 30

⍝ %% exercise rescale
rescale←{shifted←⍵-⌊/⍵ ⋄ shifted÷⌈/shifted}
⍝ check: rescale v
⍝ random: v←1+(1+SIZE)¿20
⍝ hint: First subtract the least item, and give the result a name.
⍝ hint: Then divide that by its own greatest item.
⍝ wrong: rescale←{(⍵-⌊/⍵)÷⌈/⍵}

⍝ %% md
⍝ ## Making a choice

⍝ %%
fare←{⍵<5?0;⍵<18?2;4}
fare 3
fare 12
fare 40

⍝ %% md
⍝ Read `⍵<5?0;` as "is it under 5? Then 0. Otherwise…". A test ends in `?`. If it is false, the dfn skips to the
⍝ next `;`. The test must be a single true or false, so for whole arrays a mask is still the better tool.
⍝
⍝ **Your turn.** Define `step`, which halves an even number, and turns an odd one into three times it plus one.

⍝ %% given
n←6

⍝ %% exercise step
step←{0=2|⍵?⍵÷2;1+3×⍵}
⍝ check: step n
⍝ input: n←7
⍝ random: n←1+¿5×SIZE
⍝ hint: The test for even is `0=2|⍵`.
⍝ hint: The form is `{test?this;that}`. Remember right to left in "three times it plus one".
⍝ wrong: step←{0=2|⍵?⍵÷2;3×⍵+1}

⍝ %% md
⍝ ## Calling itself

⍝ %%
factorial←{⍵=0?1;⍵×∇⍵-1}
factorial 5

⍝ %% md
⍝ `∇` (`` `del ``) means "this dfn". As in any recursion, deal with the simplest case first, and pass on a
⍝ smaller one.
⍝
⍝ **Your turn.** Define `digits`, which counts the digits of a whole number. One below 10 has one digit. Any
⍝ other has one more than a tenth of it has.

⍝ %% given
n←2024

⍝ %% exercise digits
digits←{⍵<10?1;1+∇⍵÷10}
⍝ check: digits n
⍝ input: n←0
⍝ input: n←10
⍝ random: n←¿3*SIZE
⍝ hint: The two sentences of the question are the two parts of the dfn.
⍝ hint: After the semicolon, add 1 to `∇` of the smaller number.
⍝ wrong: digits←{⍵≤10?1;1+∇⍵÷10}
⍝ wrong: digits←{⍵<10?1;∇⍵÷10}

⍝ %% md
⍝ ## A default on the left

⍝ %%
grow←{⍺←2 ⋄ ⍺×⍵}
grow 5
10 grow 5

⍝ %% md
⍝ `⍺←2` takes effect only when there is no left argument. That is how your own function can have two meanings,
⍝ as the glyphs do.
⍝
⍝ **Your turn.** Define `top`, so that `n top v` gives the `n` largest items, with the largest first. Plain
⍝ `top v` gives three.

⍝ %% given
n←2
v←61 88 45 92 73

⍝ %% exercise top
top←{⍺←3 ⋄ ⍺↑>⍵}
⍝ check: [n top v;top v]
⍝ random: n←1+¿2 ⋄ v←¿(2+SIZE)⍴100
⍝ hint: Set the default in a statement of its own.
⍝ hint: Then sort down, and take `⍺`.
⍝ wrong: top←{⍺↑>⍵}
⍝ wrong: top←{3↑>⍵}

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Write | For |
⍝ |---|---|
⍝ | `{…}` | A function |
⍝ | `⍺`, `⍵` | Its left and right arguments |
⍝ | `a ⋄ b` | One statement and then another |
⍝ | `test?a;b` | A choice |
⍝ | `∇` | The function itself |
⍝ | `⍺←a` | A default left argument |
