⍝ %% md
⍝ # Arrays and shapes
⍝
⍝ Numbers with spaces between them make a list, which is called a *vector*. Arithmetic works on every item at
⍝ once.

⍝ %%
3 1 4
10×3 1 4

⍝ %% md
⍝ In Python that would be `[10*x for x in [3, 1, 4]]`. In BPL you will hardly ever write a loop.
⍝
⍝ A vector may also be written in square brackets. One with a single item needs them: `[27]` is a vector, and
⍝ `27` is only a number.
⍝
⍝ **Your turn.** Everything is half price today. Give the new `prices`.

⍝ %% given
prices←8 3 20

⍝ %% exercise sale
prices÷2
⍝ random: prices←1+¿SIZE⍴40
⍝ hint: Write it as if `prices` were a single number.
⍝ hint: Divide by 2, with `` `divide ``.
⍝ wrong: prices-2
⍝ wrong: 2÷prices

⍝ %% md
⍝ ## Two vectors

⍝ %%
1 2 3+10 20 30

⍝ %% md
⍝ Two vectors pair up, item by item. Three items can't pair with two, so `1 2 3+10 20` is a LENGTH error.
⍝
⍝ **Your turn.** Each jumper has had two jumps. Give the better jump of each.

⍝ %% given
first←5.2 6.1 4.8
second←5.5 5.9 4.8

⍝ %% exercise better
first⌈second
⍝ random: first←¿SIZE⍴9 ⋄ second←¿SIZE⍴9
⍝ hint: How would you find the larger of two single numbers?
⍝ hint: `⌈`, which is `` `maximum ``, pairs items just as `+` does.
⍝ wrong: first⌊second

⍝ %% md
⍝ ## Counting

⍝ %%
⍳5
100+⍳5

⍝ %% md
⍝ `⍳` is `` `iota ``. `⍳5` gives five numbers, starting from 0, as Python's `range(5)` does.
⍝
⍝ **Your turn.** Number the seats in a row, from 1 up to `n`.

⍝ %% given
n←4

⍝ %% exercise seats
1+⍳n
⍝ random: n←SIZE
⍝ hint: `⍳n` has the right length, but each number is too small.
⍝ hint: The second example added 100 to every item. Put what you add on the left, as it does.
⍝ wrong: ⍳n
⍝ wrong: ⍳n+1

⍝ %% md
⍝ ## Joining and measuring

⍝ %%
1 2 3,7 8
≢5 5 5 5

⍝ %% md
⍝ A comma is a function too: it joins. `≢` is `` `tally ``, which counts the items, as `len` does.
⍝
⍝ **Your turn.** Two queues merge. How many people are there in all? Each number is someone's ticket.

⍝ %% given
left←17 4 9
right←12 30

⍝ %% exercise queue
≢left,right
⍝ random: left←¿SIZE⍴50 ⋄ right←¿(1+¿4)⍴50
⍝ hint: Join the queues, and count the result.
⍝ hint: `≢` counts all that comes after it, so it goes first.
⍝ wrong: ≢left+right
⍝ wrong: left,right

⍝ %% md
⍝ ## Matrices

⍝ %%
2 3⍴10 20 30 40 50 60
2 3⍴1 0

⍝ %% md
⍝ `⍴` is `` `reshape ``. On its left is a *shape*: here 2 rows and 3 columns. It fills that shape row by row
⍝ with the items on its right, and starts them again if they run out. The result is a *matrix*. Vectors and
⍝ matrices are both *arrays*.
⍝
⍝ **Your turn.** Here is the rain that fell on each day of a fortnight. Lay it out with a row for each week.

⍝ %% given
rain←0 2 5 0 0 1 3 8 4 0 0 0 2 6

⍝ %% exercise weeks
2 7⍴rain
⍝ random: rain←¿14⍴1+SIZE
⍝ hint: How many rows do you need, and how many columns?
⍝ hint: The number of rows comes first.
⍝ wrong: 7 2⍴rain

⍝ %% md
⍝ ## Asking for the shape

⍝ %%
grid←3 4⍴⍳12
grid
⍴grid
≢grid

⍝ %% md
⍝ With one argument, `⍴` gives the shape, so it also answers to `` `shape ``. A matrix has two *axes*, and its
⍝ shape has a length for each. `≢` gives only the first length: it counts the rows. As before, the `ₓ` only says
⍝ that these are integers.
⍝
⍝ A computed shape works like any other.

⍝ %%
1+⍴grid
(1+⍴grid)⍴7

⍝ %% md
⍝ **Your turn.** Make a matrix of zeros that has the same shape as `board`. Do it by reshaping.

⍝ %% given
board←2 3⍴5 1 4 2 6 3

⍝ %% exercise zeros
(⍴board)⍴0
⍝ without: × -
⍝ random: board←¿[SIZE 1+¿4]⍴9
⍝ hint: You need `⍴` twice: once to ask for the shape, and once to fill it.
⍝ hint: Put parentheses round the shape, as the last example does.
⍝ wrong: ⍴board⍴0
⍝ wrong: (≢board)⍴0

⍝ %% md
⍝ ## Vectors of names
⍝
⍝ Spaces alone are enough between plain numbers. For a vector that has names in it, use square brackets. There
⍝ are no commas.

⍝ %%
rows←2
[rows 5]
[rows 5]⍴1

⍝ %% md
⍝ **Your turn.** Make a square matrix with `n` rows and `n` columns, filled with 0, 1, 0, 1 and so on.

⍝ %% given
n←3

⍝ %% exercise square
[n n]⍴0 1
⍝ random: n←1+SIZE
⍝ hint: The shape has `n` in it twice.
⍝ hint: Put the shape in square brackets, and let `⍴` repeat `0 1`.
⍝ wrong: n n⍴0 1

⍝ %% md
⍝ ## Turning an array round

⍝ %%
⌽1 2 3
⍉2 3⍴⍳6

⍝ %% md
⍝ The glyphs show what they do. `⌽` (`` `reverse ``) flips an array about an upright line. `⍉`
⍝ (`` `transpose ``) flips it about the diagonal, so that rows become columns.
⍝
⍝ **Your turn.** Follow the `notes` with the same notes backwards.

⍝ %% given
notes←1 3 5

⍝ %% exercise mirror
notes,⌽notes
⍝ random: notes←¿SIZE⍴9
⍝ hint: Join two vectors. One is `notes` as it stands.
⍝ hint: The reversed one goes on the right of the comma.
⍝ wrong: ⌽notes,notes

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Glyph | Type | With one argument | With two |
⍝ |---|---|---|---|
⍝ | `⍳` | `` `iota `` | Count from 0 | |
⍝ | `≢` | `` `tally `` | How many items, or rows | |
⍝ | `⍴` | `` `shape `` | The shape | Reshape |
⍝ | `,` | | | Join |
⍝ | `⌽` | `` `reverse `` | Reverse | |
⍝ | `⍉` | `` `transpose `` | Swap rows and columns | |
