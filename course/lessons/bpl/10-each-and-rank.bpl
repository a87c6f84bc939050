⍝ %% md
⍝ # Each and Rank

⍝ %%
bags←[1 2 3;4 5;6 7 8 9]
≢bags
≢¨bags

⍝ %% md
⍝ An item of a vector can be a vector. Here there are three, of different lengths. The operator `¨`
⍝ (`` `each ``) applies a function to each item, so `≢¨bags` is Python's `[len(b) for b in bags]`.
⍝
⍝ Such a vector displays in parentheses, with `⋄` between its items.

⍝ %%
bags

⍝ %% md
⍝ **Your turn.** Each player has had a different number of turns. Give each player's total.

⍝ %% given
turns←[3 5;6 1 4;2 2 2 2]

⍝ %% exercise totals
+/¨turns
⍝ random: turns←{1+¿(1+¿3)⍴6}¨⍳SIZE
⍝ hint: Which function would you use for one player?
⍝ hint: Put `¨` after the whole of that function.
⍝ wrong: +/turns
⍝ wrong: ≢¨turns

⍝ %% md
⍝ ## Each with a dfn

⍝ %%
{⍵×⍵}¨1 2 3
{⌈/⍵ - ⌊/⍵}¨[1 9 4;5 7]

⍝ %% md
⍝ The first line didn't need Each, since arithmetic reaches every item anyway. Use it for a function that treats
⍝ its argument as a whole.
⍝
⍝ **Your turn.** Give the best two of each player's `turns`, with the better first.

⍝ %% given
turns←[3 5;6 1 4;2 7 2 5]

⍝ %% exercise best two
{2↑>⍵}¨turns
⍝ random: turns←{1+¿(2+¿3)⍴9}¨⍳SIZE
⍝ hint: Write a dfn that does it for one player.
⍝ hint: It sorts down and takes two. Put `¨` after its closing brace.
⍝ wrong: 2↑>turns
⍝ wrong: 2↑¨turns

⍝ %% md
⍝ ## Each with two arguments

⍝ %%
1 2↑¨[7 8 9;4 5 6]
2↑¨[7 8 9;4 5 6]

⍝ %% md
⍝ With two arguments, Each pairs their items, as Python's `zip` does. A single value goes with every item.
⍝
⍝ **Your turn.** Each of the `queues` has had some people `served` from its front. Who is still waiting in each?

⍝ %% given
served←1 2
queues←[11 12 13;21 22 23 24]

⍝ %% exercise waiting
served↓¨queues
⍝ random: served←¿SIZE⍴3 ⋄ queues←{¿(3+¿2)⍴50}¨⍳SIZE
⍝ hint: For one queue it would be a drop.
⍝ hint: Pair each count with its own queue.
⍝ wrong: served↓queues
⍝ wrong: served↑¨queues

⍝ %% md
⍝ ## Every pair

⍝ %%
1 2 3×⊗1 10 100

⍝ %% md
⍝ Each pairs the first with the first, and the second with the second. `⊗` (`` `outer ``) pairs *every* item on
⍝ the left with *every* item on the right. It does the work of two nested loops, and gives a matrix.
⍝
⍝ **Your turn.** Some towns lie along a road, at these distances from its start. Make the table of the distances
⍝ between them.

⍝ %% given
towns←0 12 30

⍝ %% exercise distances
|towns-⊗towns
⍝ random: towns←<(1+SIZE)¿40
⍝ hint: Subtract every position from every other.
⍝ hint: Half of those differences are negative. `|` drops the signs.
⍝ wrong: towns-⊗towns
⍝ wrong: |towns-¨towns

⍝ %% md
⍝ ## Rank: a function on each row

⍝ %%
m←[3 1 2⋄1 9 7]
<m
<⍤1 m

⍝ %% md
⍝ The items of a matrix are numbers, not rows, so Each is no help here. `<m` puts whole rows in order. To sort
⍝ *within* each row, use `⍤` (`` `rank ``).
⍝
⍝ An array's *rank* is how many axes it has: 1 for a vector and 2 for a matrix. So `f⍤1` says "give `f` the
⍝ vectors in this array". Leave a space after the 1.
⍝
⍝ **Your turn.** Each row holds one diver's `scores`. Drop the lowest of each row and sum the rest.

⍝ %% given
scores←[7 9 8⋄6 4 9]

⍝ %% exercise dives
{+/1↓<⍵}⍤1 scores
⍝ random: scores←¿[SIZE 3+¿2]⍴10
⍝ hint: Write a dfn for one row: sort it, drop one, and sum.
⍝ hint: Follow the dfn with `⍤1`, a space and the matrix.
⍝ wrong: +/1↓<scores
⍝ wrong: {+/1↓<⍵}¨scores

⍝ %% md
⍝ ## A vector with a matrix

⍝ %%
m←[1 2 3⋄4 5 6]
m×10 100

⍝ %% md
⍝ When a vector meets a matrix, each of its items goes with one *row*. If you know NumPy, take care: it does the
⍝ opposite.
⍝
⍝ **Your turn.** Each row has the `votes` of one town. Turn them into fractions of that town's total.

⍝ %% given
votes←[10 30⋄25 25⋄8 2]

⍝ %% exercise fractions
votes÷+/votes
⍝ random: votes←1+¿[SIZE 2]⍴9
⍝ hint: `+/` gives one total for each row.
⍝ hint: So no operator but that is needed.
⍝ wrong: votes÷+⌿votes

⍝ %% md
⍝ ## The same vector for every row

⍝ %%
m←[1 2 3⋄4 5 6]
m +⍤1 [100 200 300]

⍝ %% md
⍝ With two arguments, `⍤1` takes vectors from both sides. The right side has only one, so it goes with every row
⍝ on the left.
⍝
⍝ **Your turn.** Each row of `orders` says how many of each product one customer bought. Give each customer's
⍝ bill.

⍝ %% given
prices←2 5 10
orders←[1 0 2⋄3 1 0]

⍝ %% exercise bills
+/ orders ×⍤1 prices
⍝ random: prices←1+¿3⍴9 ⋄ orders←¿[SIZE 3]⍴4
⍝ hint: Multiply every row by `prices`, and then sum the rows.
⍝ hint: `×⍤1` needs spaces round it. So leave one after `+/` too, or `+/orders` would be a run.
⍝ wrong: +/orders×prices
⍝ wrong: +/orders ×⍤1 prices

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Write | Calls `f` on |
⍝ |---|---|
⍝ | `f¨v` | Each item |
⍝ | `a f¨ b` | Each item of `a`, with the matching one of `b` |
⍝ | `a f⊗ b` | Every item of `a`, with every one of `b` |
⍝ | `f⍤1 m` | Each row |
