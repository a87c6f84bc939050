⍝ %% md
⍝ # Reduce and scan

⍝ %%
3+1+4+1
+/3 1 4 1

⍝ %% md
⍝ `+/` puts a `+` between all the items, so it is the sum. The slash is called *reduce*.
⍝
⍝ **Your turn.** What does the whole basket cost?

⍝ %% given
prices←2 5 1.5
counts←3 1 4

⍝ %% exercise basket
+/prices×counts
⍝ random: prices←1+¿SIZE⍴9 ⋄ counts←1+¿SIZE⍴4
⍝ hint: First find the cost of each line of the bill.
⍝ hint: `+/` sums everything on its right.
⍝ wrong: (+/prices)×+/counts

⍝ %% md
⍝ ## Any function will do

⍝ %%
×/1 2 3 4
⌈/3 9 4

⍝ %% md
⍝ Python needs `sum`, `math.prod`, `max` and `min`. BPL makes them all with one slash. Something that makes a
⍝ new function from an old one, as `/` does, is called an *operator*.
⍝
⍝ **Your turn.** How far is it from the lowest of the `temps` to the highest?

⍝ %% given
temps←12 19 7 15

⍝ %% exercise range
⌈/temps - ⌊/temps
⍝ random: temps←¿(1+SIZE)⍴30
⍝ hint: You need two reductions and a subtraction.
⍝ hint: Make each reduction a run, with spaces round the `-`.
⍝ wrong: ⌈/temps - temps.[0]
⍝ wrong: ⌊/temps - ⌈/temps

⍝ %% md
⍝ ## Reducing a mask

⍝ %%
v←3 8 5 1
+/v>4
∨/v>4
∧/v>4

⍝ %% md
⍝ The sum of a mask says *how many*. `∨/` asks whether *any* is true, and `∧/` whether *all* are.
⍝
⍝ **Your turn.** How many of the `marks` are passes, of 40 or more?

⍝ %% given
marks←35 72 40 58 12

⍝ %% exercise passes
+/marks≥40
⍝ random: marks←¿SIZE⍴100
⍝ hint: Make a mask, and count its trues.
⍝ hint: There is no need to filter.
⍝ wrong: +/marks>40
⍝ wrong: ≢marks≥40

⍝ %% md
⍝ **Your turn.** Are the `pages` in order, with none less than the one before it? You compared neighbours in the
⍝ lesson on indexing.

⍝ %% given
pages←3 7 7 12

⍝ %% exercise ordered
∧/ 1↓pages ≥ ¯1↓pages
⍝ input: pages←1 3 2
⍝ input: pages←2 2
⍝ random: pages←¿(1+SIZE)⍴9
⍝ random: pages←<¿(1+SIZE)⍴20
⍝ hint: Compare `1↓pages` with `¯1↓pages`, and ask whether all the tests hold.
⍝ hint: Leave a space after `∧/`, so that it takes the whole comparison and not just the first run.
⍝ wrong: ∨/ 1↓pages ≥ ¯1↓pages
⍝ wrong: ∧/ 1↓pages > ¯1↓pages

⍝ %% md
⍝ ## Rows and columns

⍝ %%
m←[1 2 3⋄10 20 30]
+/m
+⌿m

⍝ %% md
⍝ `/` reduces along each row. `⌿` (`` `reducefirst ``) reduces down each column.
⍝
⍝ **Your turn.** `sales` has a row for each shop and a column for each day. What was the best day's total, over
⍝ all the shops?

⍝ %% given
sales←[3 5 2⋄4 1 9]

⍝ %% exercise best day
⌈/+⌿sales
⍝ random: sales←¿[2 1+SIZE]⍴9
⍝ hint: First get one total for each day, which is for each column.
⍝ hint: That leaves a vector. Reduce again to find its largest item.
⍝ wrong: ⌈/+/sales
⍝ wrong: +/⌈⌿sales

⍝ %% md
⍝ ## Keeping every step

⍝ %%
+\3 1 4 1
⌈\3 1 4 1

⍝ %% md
⍝ The backslash is *scan*. It gives the result so far at each item: a running total, or the record so far.
⍝
⍝ **Your turn.** An account starts with `opening` in it. Give the balance after each of the `payments`.

⍝ %% given
opening←100
payments←20 ¯50 5

⍝ %% exercise balance
opening++\payments
⍝ random: opening←10+10×¿9 ⋄ payments←¯9+¿SIZE⍴20
⍝ hint: Find the running total of the payments first.
⍝ hint: Then add `opening` to all of it. Two plus signs will stand together.
⍝ wrong: +\opening+payments
⍝ wrong: opening++/payments

⍝ %% md
⍝ **Your turn.** Give the worst fall in a share's `price`: the most that it has ever stood below its highest so
⍝ far.

⍝ %% given
price←10 14 11 15 9 12

⍝ %% exercise fall
⌈/ ⌈\price - price
⍝ input: price←1 5
⍝ random: price←1+¿(1+SIZE)⍴20
⍝ hint: A scan gives the highest so far, for every day.
⍝ hint: Subtract the price from that, and find the largest of the differences. Watch your runs.
⍝ wrong: ⌈/price - ⌊/price
⍝ wrong: ⌈\price - price

⍝ %% md
⍝ ## Sliding windows

⍝ %%
3↕1 2 3 4 5
+/3↕1 2 3 4 5

⍝ %% md
⍝ `↕` (`` `windows ``) makes a matrix with a row for each stretch of neighbours. Reducing its rows gives a
⍝ moving sum.
⍝
⍝ **Your turn.** Give the moving average of the `cases`, over windows of `n` days.

⍝ %% given
n←3
cases←4 6 5 10 9

⍝ %% exercise moving
(+/n↕cases)÷n
⍝ random: n←2+¿2 ⋄ cases←¿(2+SIZE)⍴12
⍝ hint: An average is a sum divided by a count.
⍝ hint: Sum the windows, as in the example. Then divide all the sums by `n`.
⍝ wrong: +/n↕cases
⍝ wrong: (+⌿n↕cases)÷n

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Write | For |
⍝ |---|---|
⍝ | `+/` `×/` `⌈/` `⌊/` | Sum, product, largest, smallest |
⍝ | `+/` `∨/` `∧/` of a mask | How many, any, all |
⍝ | `+⌿` | Down the columns |
⍝ | `+\` | A running total |
⍝ | `n↕v` | Windows of `n` neighbours |
