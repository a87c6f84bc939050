⍝ %% md
⍝ # Trains

⍝ %%
double←2×
double 1 2 3

⍝ %% md
⍝ `2×` lacks its right argument, so it is a function that waits for one. Code that ends in a function is called
⍝ a *train*. It says what to do without naming what to do it to.
⍝
⍝ **Your turn.** Define `positive`, which turns negative numbers into 0 and leaves the others. In this lesson,
⍝ use no braces.

⍝ %% given
v←3 ¯2 0 ¯7

⍝ %% exercise positive
positive←0⌈
⍝ check: positive v
⍝ without: {
⍝ random: v←¯5+¿SIZE⍴10
⍝ hint: How would you do it to `v`? Write that, and leave out the `v`.
⍝ hint: You want the larger of 0 and the argument.
⍝ wrong: positive←0⌊
⍝ wrong: positive←|

⍝ %% md
⍝ ## One step after another

⍝ %%
fahrenheit←32+1.8×
fahrenheit 0 100
kinds←≢∪
kinds 4 4 9 4 2

⍝ %% md
⍝ Steps that have their own left arguments can be chained, and so can two plain functions. The one on the right
⍝ goes first, as ever.
⍝
⍝ **Your turn.** Define `seats`, so that `seats n` counts from 1 to `n`.

⍝ %% given
n←4

⍝ %% exercise seats
seats←1+⍳
⍝ check: seats n
⍝ without: {
⍝ random: n←SIZE
⍝ hint: You wrote this with `n` in the lesson on arrays.
⍝ hint: Count from 0, and then add 1.
⍝ wrong: seats←⍳1+

⍝ %% md
⍝ ## Forks

⍝ %%
mean←+/÷≢
mean 2 4 9

⍝ %% md
⍝ Three functions in a row are *not* three steps. They make a *fork*: the outer two each get the argument, and
⍝ the middle one combines their results. Read `+/÷≢` as "the sum divided by the count".
⍝
⍝ **Your turn.** Define `range`: the largest minus the smallest.

⍝ %% given
v←12 19 7 15

⍝ %% exercise range
range←⌈/-⌊/
⍝ check: range v
⍝ without: {
⍝ random: v←¿(1+SIZE)⍴30
⍝ hint: Say it in words, and write a function for each part.
⍝ hint: `⌈/` counts as one function.
⍝ wrong: range←⌈-⌊
⍝ wrong: range←⌊/-⌈/

⍝ %% md
⍝ ## The argument itself

⍝ %%
⊢1 2 3
mirror←⊢,⌽
mirror 1 2 3

⍝ %% md
⍝ `⊢` (`` `right ``) gives its argument back unchanged. In a fork it stands where a dfn would have `⍵` alone.
⍝
⍝ **Your turn.** Define `shares`, which divides each item by the total.

⍝ %% given
v←1 3 4

⍝ %% exercise shares
shares←⊢÷+/
⍝ check: shares v
⍝ without: {
⍝ random: v←1+¿(1+SIZE)⍴9
⍝ hint: As a dfn it is `{⍵÷+/⍵}`.
⍝ hint: The middle of the fork is `÷`. What goes on each side of it?
⍝ wrong: shares←÷+/
⍝ wrong: shares←+/÷⊢

⍝ %% md
⍝ ## Using a train on the spot

⍝ %%
x←2 4 9
+/÷≢ x
+/÷≢x

⍝ %% md
⍝ A train needs no name, but it does need to *end*, with a space or a parenthesis. In the last line the run ends
⍝ in `x`, so it is no train at all, only three steps from right to left.
⍝
⍝ **Your turn.** `≡` (`` `match ``) says whether two whole arrays are the same. This should test whether `word`
⍝ reads the same backwards. Mend it.

⍝ %% given
word←"level"

⍝ %% exercise palindrome
⊢≡⌽ word
⍝ start: ⊢≡⌽word
⍝ without: {
⍝ input: word←"lever"
⍝ random: word←"abc".[¿SIZE⍴3]
⍝ hint: The fork is right, but it hasn't been ended.
⍝ hint: Put a space before the argument.
⍝ wrong: ⊢=⌽ word

⍝ %% md
⍝ ## Longer trains

⍝ %%
centre←⊢-+/÷≢
centre 2 4 9

⍝ %% md
⍝ Take the functions in threes from the right. `+/÷≢` is a fork, and it becomes the right-hand part of the next:
⍝ "itself minus the mean". A named function can be a part too. If a train gets hard to read, write a dfn.
⍝
⍝ **Your turn.** Define `high`, which gives the mask of the items that are greater than the mean.

⍝ %% given
v←2 4 9 6

⍝ %% exercise high
high←⊢>+/÷≢
⍝ check: high v
⍝ without: {
⍝ input: v←1 2 3
⍝ random: v←¿(1+SIZE)⍴12
⍝ hint: It has the same form as `centre`.
⍝ hint: Only the function in the middle of the outer fork differs.
⍝ wrong: high←+/÷≢>⊢

⍝ %% md
⍝ ## Forks with two arguments

⍝ %%
10 (+,-) 3

⍝ %% md
⍝ With two arguments, both outer functions get both. That line is `(10+3),(10-3)`.
⍝
⍝ **Your turn.** Define `gap`, so that `a gap b` is the larger of the two divided by the smaller.

⍝ %% given
a←3 20
b←12 4

⍝ %% exercise gap
gap←⌈÷⌊
⍝ check: a gap b
⍝ without: {
⍝ random: a←1+¿SIZE⍴9 ⋄ b←1+¿SIZE⍴9
⍝ hint: Which function gives the larger of two arguments?
⍝ hint: There are no slashes this time.
⍝ wrong: gap←⌈/÷⌊/
⍝ wrong: gap←÷

⍝ %% md
⍝ ## Swapping the arguments

⍝ %%
2-⍨10
halve←2÷⍨
halve 10 30

⍝ %% md
⍝ A train can supply only a *left* argument. The operator `⍨` (`` `commute ``) swaps a function's arguments, so
⍝ `2÷⍨` divides *by* 2.
⍝
⍝ **Your turn.** Define `cube`, which raises numbers to the power 3. Power is `*`.

⍝ %% given
v←1 2 5

⍝ %% exercise cube
cube←3*⍨
⍝ check: cube v
⍝ without: {
⍝ random: v←¿SIZE⍴9
⍝ hint: `3*` would raise 3 to the power of the argument.
⍝ hint: Swap the arguments of `*`.
⍝ wrong: cube←3*
⍝ wrong: cube←*3

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Train | As a dfn |
⍝ |---|---|
⍝ | `2×` | `{2×⍵}` |
⍝ | `f g` | `{f g ⍵}` |
⍝ | `f g h` | `{(f ⍵) g (h ⍵)}` |
⍝ | `⊢` | `{⍵}` |
⍝ | `2÷⍨` | `{⍵÷2}` |
