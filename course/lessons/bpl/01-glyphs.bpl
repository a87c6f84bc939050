⍝ %% md
⍝ # Typing glyphs
⍝
⍝ BPL is a language for working on whole lists and tables at once. It writes its functions as single symbols,
⍝ called *glyphs*. You need no special keyboard for them, and you will meet them a few at a time.
⍝
⍝ Some you know already. Here are two lines of code, each with its result.

⍝ %%
2+3
10-4

⍝ %% md
⍝ **Your turn.** The names `adults` and `children` have been given values, with the arrow `←` where Python has
⍝ `=`. Write an expression for the number of people. Use the names, not the numbers: your answer will be tried
⍝ on other values too.

⍝ %% given
adults←12
children←5

⍝ %% exercise people
adults+children
⍝ random: adults←¿10×SIZE ⋄ children←1+¿10×SIZE
⍝ hint: It is just what you would write in Python.
⍝ hint: Put `+` between the two names.
⍝ wrong: 12+5

⍝ %% md
⍝ ## Your first glyph
⍝
⍝ Multiplication has the sign that you learned at school.

⍝ %%
6×7

⍝ %% md
⍝ To type a glyph, type a backtick, then the glyph's name, and then **press Tab**. So `` `times `` and Tab gives
⍝ `×`. On many keyboards the backtick is at the top left, under Esc.
⍝
⍝ **Your turn.** What do `count` tickets cost, at `price` each?

⍝ %% given
price←8
count←3

⍝ %% exercise cost
price×count
⍝ random: price←3+¿5×SIZE ⋄ count←2+¿SIZE
⍝ hint: Multiply the two names. Python's `*` means something else here: it raises to a power.
⍝ hint: Type `price`, then `` `times `` and Tab, and then `count`.
⍝ wrong: price*count

⍝ %% md
⍝ ## A glyph has several names

⍝ %%
7÷2

⍝ %% md
⍝ That is `` `divide ``. A glyph answers to the name of its shape and to the names of the things that it does,
⍝ and the start of a name is usually enough. So `` `multiply `` and `` `mult `` both give `×`.
⍝
⍝ **Your turn.** Share the `bill` equally among the `diners`.

⍝ %% given
bill←90
diners←4

⍝ %% exercise share
bill÷diners
⍝ random: bill←10+¿20×SIZE ⋄ diners←2+¿SIZE
⍝ hint: `/` doesn't divide in BPL. You need `÷`.
⍝ hint: Type `` `divide `` and Tab between the names.
⍝ wrong: bill/diners
⍝ wrong: diners÷bill

⍝ %% md
⍝ ## Negative numbers

⍝ %%
3-5
¯2×10

⍝ %% md
⍝ The raised bar in `¯2` is part of the number, as a decimal point is. The ordinary `-` is a function, which
⍝ subtracts. Type the bar as `` `overbar ``.
⍝
⍝ **Your turn.** A diver's height changes by `¯3` metres each second. How much has it changed after these
⍝ `seconds`? Write the negative number with its bar.

⍝ %% given
seconds←4

⍝ %% exercise depth
¯3×seconds
⍝ without: -
⍝ random: seconds←1+¿5×SIZE
⍝ hint: You need two glyphs: `` `overbar `` and `` `times ``.
⍝ hint: The bar touches the digit, as in `¯2×10`.
⍝ wrong: 3×seconds

⍝ %% md
⍝ ## The larger and the smaller

⍝ %%
3⌈8
3⌊8

⍝ %% md
⍝ Python's `max(3, 8)` is `3⌈8`. A function goes *between* its two arguments, as `+` does. `⌈` is
⍝ `` `maximum ``, and its hook is at the top. `⌊` is `` `minimum ``, and its hook is at the bottom.
⍝
⍝ **Your turn.** No mark can be more than 100. Give the `score`, or 100 if the score is more than that.

⍝ %% given
score←104

⍝ %% exercise cap
100⌊score
⍝ input: score←100
⍝ input: score←250
⍝ random: score←¿25×SIZE
⍝ hint: Which do you want of the two numbers, the larger or the smaller?
⍝ hint: Put `` `minimum `` between `100` and the name.
⍝ wrong: 100⌈score

⍝ %% md
⍝ ## One argument or two

⍝ %%
⌈2.3
⌊2.7

⍝ %% md
⍝ With nothing on its left, `⌈` rounds up and `⌊` rounds down. Most glyphs have two meanings like this: one with
⍝ a single argument on the right, and one with an argument on each side. You know that from `-5` and `8-5`.
⍝
⍝ The `ₓ` in those results says that they are exact integers. A plain `3` is a float, but the two are equal, and
⍝ either will do in your answers.
⍝
⍝ **Your turn.** A car park charges for every hour that has begun. How many hours does it charge for a `stay` of
⍝ this length?

⍝ %% given
stay←2.25

⍝ %% exercise hours
⌈stay
⍝ input: stay←3
⍝ random: stay←0.25+¿3×SIZE
⍝ hint: Two and a quarter hours are charged as three.
⍝ hint: Round up: the glyph goes before the name, with no parentheses.
⍝ wrong: ⌊stay
⍝ wrong: 1+⌊stay

⍝ %% md
⍝ ## Naming a value

⍝ %%
width←3
width×width

⍝ %% md
⍝ The arrow is `` `leftarrow ``. A line that ends by naming a value shows nothing. A name can't have a digit in
⍝ it, so write `side_2` where Python has `side2`.
⍝
⍝ **Your turn.** Give the name `side` to the length of the side of a square with this `area`. The square root is
⍝ `√`, which is `` `sqrt ``.

⍝ %% given
area←49

⍝ %% exercise side
side←√area
⍝ check: side
⍝ random: area←(2+¿3×SIZE)*2
⍝ hint: The name goes on the left of the arrow, and its value on the right.
⍝ hint: `√` takes one argument, as `⌈` did when it rounded.
⍝ wrong: side=√area
⍝ wrong: side←area÷7

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Glyph | Type | With one argument | With two |
⍝ |---|---|---|---|
⍝ | `×` | `` `times `` | | Multiply |
⍝ | `÷` | `` `divide `` | | Divide |
⍝ | `⌈` | `` `maximum `` | Round up | The larger |
⍝ | `⌊` | `` `minimum `` | Round down | The smaller |
⍝ | `√` | `` `sqrt `` | Square root | |
⍝
⍝ `¯` (`` `overbar ``) starts a negative number, and `←` (`` `leftarrow ``) names a value. When names begin to
⍝ feel slow, the help for each glyph gives a shortcut, such as Alt+m for `×`.
