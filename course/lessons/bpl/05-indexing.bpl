⍝ %% md
⍝ # Indexing

⍝ %%
days←31 28 31 30 31 30
days.[1]
days.[¯1]

⍝ %% md
⍝ Positions count from 0, and negative ones from the end, as in Python. Mind the dot: without it, `days[1]`
⍝ would be two values side by side.
⍝
⍝ **Your turn.** By how much did the temperature rise, from the first reading to the last?

⍝ %% given
temps←12 15 19 17

⍝ %% exercise rise
temps.[¯1]-temps.[0]
⍝ random: temps←¿(1+SIZE)⍴30
⍝ hint: You don't need to know how many readings there are.
⍝ hint: The last position is `¯1`, with the raised bar.
⍝ wrong: temps.[3]-temps.[0]
⍝ wrong: temps.[¯1]-temps.[1]

⍝ %% md
⍝ ## Many positions at once

⍝ %%
letters←"abcdef"
spots←2 0 5 4
letters.[spots]
letters.[[1 4 3]]

⍝ %% md
⍝ Text in double quotes is a vector of characters. An index may be a whole vector of positions, and the result
⍝ has an item for each. Positions that you write out need brackets of their own.
⍝
⍝ **Your turn.** Each of the `marks` is from 0 to 4. Turn them into letters, so that 0 is E and 4 is A.

⍝ %% given
marks←4 0 2 2 3

⍝ %% exercise grades
"EDCBA".[marks]
⍝ random: marks←¿SIZE⍴5
⍝ hint: Think of the marks as positions in a string.
⍝ hint: The string has E at position 0. It can stand before the dot without a name.
⍝ wrong: "ABCDE".[marks]

⍝ %% md
⍝ ## Take and drop

⍝ %%
2↑10 20 30 40 50
2↓10 20 30 40 50
¯2↑10 20 30 40 50

⍝ %% md
⍝ `↑` (`` `take ``) and `↓` (`` `drop ``) do the work of Python's slices. A negative count works from the end.
⍝
⍝ **Your turn.** The first and the last of these `laps` were only for warming up and cooling down. Give the
⍝ rest.

⍝ %% given
laps←95 62 61 64 90

⍝ %% exercise trim
1↓¯1↓laps
⍝ random: laps←60+¿(2+SIZE)⍴40
⍝ hint: Drop twice, once at each end.
⍝ hint: One drop can take the result of the other, since it takes everything on its right.
⍝ wrong: 1↓laps
⍝ wrong: 3↑1↓laps

⍝ %% md
⍝ ## Comparing neighbours

⍝ %%
sales←10 13 19 18
1↓sales
¯1↓sales

⍝ %% md
⍝ Look down the columns of those two results. Each pairs a day with the day before. Shifting a whole array takes
⍝ the place of a loop over `i` and `i-1`.
⍝
⍝ **Your turn.** Give the change in `height` from each year to the next.

⍝ %% given
height←80 91 99 105

⍝ %% exercise growth
1↓height - ¯1↓height
⍝ random: height←<¿(1+SIZE)⍴99
⍝ hint: Subtract one shifted copy from the other.
⍝ hint: Each drop must be a run of its own, or be in parentheses.
⍝ wrong: 1↓height-¯1↓height
⍝ wrong: ¯1↓height - 1↓height

⍝ %% md
⍝ ## Rows and columns

⍝ %%
m←[1 2 3⋄4 5 6]
m.[1 2]
m.[1]
m.[: 2]

⍝ %% md
⍝ A matrix takes a row and then a column, with a space between them. One position alone gives a row. A colon
⍝ means all of that axis, so the last line is a column.
⍝
⍝ **Your turn.** Each row of `trips` has a distance and then a time. Give the speed of each trip.

⍝ %% given
trips←[120 2⋄45 0.5⋄300 4]

⍝ %% exercise speeds
trips.[: 0]÷trips.[: 1]
⍝ random: trips←1+¿[SIZE 2]⍴20
⍝ hint: Divide one column by the other.
⍝ hint: The distances are `trips.[: 0]`.
⍝ wrong: trips.[0]÷trips.[1]

⍝ %% md
⍝ ## Sorting

⍝ %%
<30 10 20
>30 10 20

⍝ %% md
⍝ With one argument, `<` sorts up and `>` sorts down.
⍝
⍝ **Your turn.** Give the three highest `scores`, with the highest first.

⍝ %% given
scores←61 88 45 92 73

⍝ %% exercise podium
3↑>scores
⍝ random: scores←¿(2+SIZE)⍴100
⍝ hint: Sort, and then take.
⍝ hint: The first step goes on the right.
⍝ wrong: >3↑scores
⍝ wrong: ¯3↑<scores

⍝ %% md
⍝ ## Sorting one thing by another

⍝ %%
ages←41 7 23
⍋ages
ages.[⍋ages]

⍝ %% md
⍝ `⍋` (`` `gradeup ``) doesn't sort. It gives the *positions* that would: the least age is at 1, the next at 2,
⍝ and the greatest at 0. Those positions can index any other vector. `⍒` (`` `gradedown ``) starts from the
⍝ greatest.
⍝
⍝ **Your turn.** Each runner has a letter and a time. Give the letters in the order in which they finished.

⍝ %% given
runners←"ABCD"
times←58 51 63 55

⍝ %% exercise finish
runners.[⍋times]
⍝ random: runners←(1+SIZE)↑$a ⋄ times←50+(1+SIZE)¿30
⍝ hint: The winner has the least time.
⍝ hint: Grade the times, and use that to index the runners.
⍝ wrong: runners.[⍒times]
⍝ wrong: times.[⍋times]

⍝ %% md
⍝ ## Changing an item

⍝ %%
stock←5 5 5
stock.[1]←0
stock

⍝ %% md
⍝ An index can be assigned to. Only that name changes: unlike Python's lists, two names never share one array.
⍝
⍝ **Your turn.** Set the `seats` at all the `booked` positions to 1.

⍝ %% given
seats←0 0 0 0 0
booked←1 3

⍝ %% exercise book
seats.[booked]←1
⍝ check: seats
⍝ random: seats←¿(2+SIZE)⍴2 ⋄ booked←SIZE¿2+SIZE
⍝ hint: It works for many positions as it does for one.
⍝ hint: Put the name `booked` in the brackets.
⍝ wrong: seats[booked]←1
⍝ wrong: seats.[booked]=1

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Write | For |
⍝ |---|---|
⍝ | `v.[i]` | An item, or one for each position in `i` |
⍝ | `m.[i j]`, `m.[i]`, `m.[: j]` | An item, a row, a column |
⍝ | `n↑v`, `n↓v` | Take and drop |
⍝ | `<v`, `>v` | Sort |
⍝ | `⍋v`, `⍒v` | The positions that would sort |
