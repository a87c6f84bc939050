⍝ %% md
⍝ # Tests and filters

⍝ %%
3 8 5>4
3 8 5=8

⍝ %% md
⍝ A comparison tests every item. `$t` is true and `$f` is false, and a vector of them is called a *mask*. The
⍝ comparisons are `<`, `=` and `>`, with `≤` (`` `lessequal ``), `≥` (`` `greaterequal ``) and `≠`
⍝ (`` `notequal ``).
⍝
⍝ **Your turn.** Which of these people are 18 or older?

⍝ %% given
ages←17 18 42 9

⍝ %% exercise adults
ages≥18
⍝ input: ages←18 19
⍝ random: ages←¿SIZE⍴40
⍝ hint: Someone who is exactly 18 counts.
⍝ hint: Python's `>=` is one glyph here.
⍝ wrong: ages>18
⍝ wrong: ages>=18

⍝ %% md
⍝ ## A mask is numbers

⍝ %%
10×3 8 5>4

⍝ %% md
⍝ In arithmetic, true is 1 and false is 0. So multiplying by a mask does the job of many an `if`.
⍝
⍝ **Your turn.** Postage is 5 on each order of less than 50, and free on the others. Give what each customer
⍝ pays.

⍝ %% given
orders←20 75 50 49

⍝ %% exercise postage
orders+5×orders<50
⍝ random: orders←¿SIZE⍴100
⍝ hint: First make the mask of the orders that pay postage.
⍝ hint: Five times that mask is the postage on each order.
⍝ wrong: orders+5×orders≤50
⍝ wrong: 5×orders<50

⍝ %% md
⍝ ## Keeping some items

⍝ %%
v←3 8 5 1
1 0 1 0#v
(v>4)#v

⍝ %% md
⍝ `#` keeps the items where the mask on its left is true. The last line is Python's `[x for x in v if x > 4]`.
⍝ The test needs parentheses, or to be a run of its own, since a function takes only one thing on its left.
⍝
⍝ **Your turn.** Keep the even `numbers`. Remember that `2|n` is the remainder after dividing `n` by 2.

⍝ %% given
numbers←7 4 10 3 8

⍝ %% exercise evens
(0=2|numbers)#numbers
⍝ random: numbers←¿SIZE⍴20
⍝ hint: A number is even when that remainder is 0.
⍝ hint: `0=2|numbers` is the mask. Put it in parentheses.
⍝ wrong: (2|numbers)#numbers
⍝ wrong: (2|numbers=0)#numbers

⍝ %% md
⍝ ## And, or, not

⍝ %%
v←3 8 5 1
v>2 ∧ v<6
v<2 ∨ v>6
~v>4

⍝ %% md
⍝ `∧` (`` `and ``), `∨` (`` `or ``) and `~`, which is *not*, combine masks. See how the spaces keep each test
⍝ together.
⍝
⍝ **Your turn.** Give the `rents` of the flats that have at least 2 `rooms` and cost less than 900.

⍝ %% given
rents←700 950 850 600
rooms←2 3 3 1

⍝ %% exercise flats
(rooms≥2 ∧ rents<900)#rents
⍝ input: rents←900 899 ⋄ rooms←2 2
⍝ random: rents←600+50×¿SIZE⍴10 ⋄ rooms←1+¿SIZE⍴3
⍝ hint: Make one mask from two tests. It can filter any vector of the same length.
⍝ hint: Write each test as a run, join them with `∧`, and put parentheses round the whole mask.
⍝ wrong: (rooms≥2 ∨ rents<900)#rents
⍝ wrong: (rooms≥2∧rents<900)#rents

⍝ %% md
⍝ ## Where?

⍝ %%
⍸0 1 0 0 1

⍝ %% md
⍝ `⍸` (`` `where ``) turns a mask into the positions at which it is true.
⍝
⍝ **Your turn.** On which days was there a frost, with `lows` below 0? The first day is day 1.

⍝ %% given
lows←3 ¯1 0 ¯4 2

⍝ %% exercise frost
1+⍸lows<0
⍝ random: lows←¯5+¿SIZE⍴10
⍝ hint: Test, and then ask where.
⍝ hint: Positions start at 0, so one more step is needed.
⍝ wrong: ⍸lows<0

⍝ %% md
⍝ ## Is it one of these?

⍝ %%
2 5 7∊1 2 3 7

⍝ %% md
⍝ `∊` (`` `member ``) is Python's `in`, for every item on its left at once.
⍝
⍝ **Your turn.** Which numbers on your `ticket` were `drawn`? Keep them in the ticket's order.

⍝ %% given
ticket←4 11 23 30
drawn←30 2 11 19 8

⍝ %% exercise lottery
(ticket∊drawn)#ticket
⍝ random: ticket←(1+SIZE)¿15 ⋄ drawn←7¿15
⍝ hint: You need a mask with an item for each number on the ticket.
⍝ hint: So `ticket` goes on the left of `∊`.
⍝ wrong: ticket∊drawn
⍝ wrong: (drawn∊ticket)#drawn

⍝ %% md
⍝ ## Without repeats

⍝ %%
∪4 4 9 4 2

⍝ %% md
⍝ `∪` (`` `unique ``) keeps the first of each different item.
⍝
⍝ **Your turn.** A door records the number of each badge that opens it. How many different people came in?

⍝ %% given
badges←17 4 17 17 9 4

⍝ %% exercise visitors
≢∪badges
⍝ random: badges←¿(1+SIZE)⍴5
⍝ hint: Remove the repeats, and count what is left.
⍝ hint: Counting is `≢`, which is `` `tally ``.
⍝ wrong: ≢badges
⍝ wrong: ∪≢badges

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Write | For |
⍝ |---|---|
⍝ | `<` `≤` `=` `≥` `>` `≠` | A mask |
⍝ | `∧` `∨` `~` | And, or, not |
⍝ | `mask#v` | The items where it is true |
⍝ | `⍸mask` | The positions where it is true |
⍝ | `a∊b` | Whether each of `a` is in `b` |
⍝ | `∪v` | The different items |
