⍝ %% md
⍝ # Records and tables

⍝ %%
book←["title":"Emma" "pages":474]
book.pages

⍝ %% md
⍝ A *record* is a vector whose items have keys, much like a Python dictionary. A dot reads one of them.
⍝
⍝ **Your turn.** Make a record with the keys `low` and `high`, for the least and the greatest of the `temps`.

⍝ %% given
temps←12 19 7 15

⍝ %% exercise summary
["low":⌊/temps "high":⌈/temps]
⍝ random: temps←¿(1+SIZE)⍴30
⍝ hint: Each entry is one run: a key in quotes, a colon and a value.
⍝ hint: The first is `"low":⌊/temps`.
⍝ wrong: [⌊/temps ⌈/temps]
⍝ wrong: ["low":⌈/temps "high":⌊/temps]

⍝ %% md
⍝ ## A record is still a vector

⍝ %%
stock←["tea":4 "jam":0 "oil":7]
+/stock
>stock
stock+["oil":10 "rice":5]

⍝ %% md
⍝ Every function that you know works on a record, and the keys follow their items. Arithmetic pairs two records
⍝ by key.
⍝
⍝ **Your turn.** Take what was `sold` from the `stock`, and keep only the products that have some left.

⍝ %% given
stock←["tea":4 "jam":2 "oil":7]
sold←["jam":2 "tea":1]

⍝ %% exercise in stock
left←stock-sold ⋄ (left>0)#left
⍝ random: stock←"tea" "jam" "oil":2+¿3⍴3 ⋄ sold←"oil" "tea":1+¿2⍴2
⍝ hint: Subtract, and name the result. Then filter it.
⍝ hint: Put `⋄` between the two statements.
⍝ wrong: stock-sold

⍝ %% md
⍝ ## Keys are positions

⍝ %%
stock←["tea":4 "jam":0 "oil":7]
⍸stock=0
⍋stock

⍝ %% md
⍝ A function that would give positions gives keys, if there are any.
⍝
⍝ **Your turn.** Who has the most `votes`? Give the name. `↑` with one argument gives the first item of a
⍝ vector.

⍝ %% given
votes←["Ada":12 "Ben":31 "Cy":18]

⍝ %% exercise winner
↑⍒votes
⍝ random: votes←"Ada" "Ben" "Cy":3¿9×SIZE
⍝ hint: Grade the votes, with the greatest first.
⍝ hint: That gives all the names in order. You want the first.
⍝ wrong: ⌈/votes
⍝ wrong: ↑⍋votes

⍝ %% md
⍝ ## Tables

⍝ %%
shop←["item":["tea" "jam" "oil"] "price":[3 2 6] "count":[4 0 7]]
shop.price
shop.(price+1)

⍝ %% md
⍝ A *table* is a record of columns that are all the same length. Inside `shop.( )`, each key is a name.
⍝
⍝ **Your turn.** What is all the stock in this `shop` worth?

⍝ %% given
shop←["item":["tea" "jam" "oil"] "price":[3 2 6] "count":[4 0 7]]

⍝ %% exercise worth
shop.(+/price×count)
⍝ random: shop.price←1+¿3⍴3×SIZE ⋄ shop.count←¿3⍴5
⍝ hint: Multiply two columns, and sum.
⍝ hint: Either write `shop.` before each column, or put the whole sum in `shop.( )`.
⍝ wrong: +/shop.price

⍝ %% md
⍝ ## Adding a column

⍝ %%
book←["title":"Emma" "pages":474]
book.year←1815
book

⍝ %% md
⍝ Assigning to a key that isn't there adds it.
⍝
⍝ **Your turn.** Give `shop` a column called `value`, which holds each price times its count.

⍝ %% given
shop←["item":["tea" "jam" "oil"] "price":[3 2 6] "count":[4 0 7]]

⍝ %% exercise column
shop.value←shop.(price×count)
⍝ check: shop
⍝ random: shop.price←1+¿3⍴3×SIZE ⋄ shop.count←¿3⍴5
⍝ hint: Assign to `shop.value`.
⍝ hint: On the right of the arrow goes the product of two columns.
⍝ wrong: value←shop.(price×count)

⍝ %% md
⍝ ## Choosing rows

⍝ %%
shop←["item":["tea" "jam" "oil"] "price":[3 2 6] "count":[4 0 7]]
keep←shop.count>0
keep#shop.item
{keep#⍵}¨shop

⍝ %% md
⍝ A mask made from one column filters any other. The items of a table are its columns, so to keep whole rows,
⍝ filter *each* of them.
⍝
⍝ **Your turn.** Give the whole table with its rows in order of price, the cheapest first.

⍝ %% given
shop←["item":["tea" "jam" "oil"] "price":[3 2 6] "count":[4 0 7]]

⍝ %% exercise by price
order←⍋shop.price ⋄ {⍵.[order]}¨shop
⍝ random: shop.price←1+3¿3×SIZE ⋄ shop.count←¿3⍴9
⍝ hint: Grade one column, and name the result.
⍝ hint: Then index each column by it, as the example filters each.
⍝ wrong: <¨shop

⍝ %% md
⍝ ## Groups

⍝ %%
who←"ann" "bob" "ann"
paid←5 7 9
who {+/⍵}⌸ paid
∪who

⍝ %% md
⍝ `⌸` (`` `key ``) gathers the items on its right into groups, by the labels on its left, and calls the function
⍝ on each group. The results come in the order of `∪who`. A colon attaches those labels as keys:

⍝ %%
(∪who) : who {+/⍵}⌸ paid

⍝ %% md
⍝ **Your turn.** Make a record of the longest throw by each person.

⍝ %% given
who←"ann" "bob" "ann" "bob"
throws←31 28 35 26

⍝ %% exercise longest throw
(∪who) : who {⌈/⍵}⌸ throws
⍝ random: who←("ann" "bob" "cy").[(2¿3),¿SIZE⍴3] ⋄ throws←20+¿(2+SIZE)⍴20
⍝ hint: It has the same form as the last example.
⍝ hint: Only the function that is called on each group differs.
⍝ wrong: who {⌈/⍵}⌸ throws
⍝ wrong: (∪who) : who {+/⍵}⌸ throws

⍝ %% md
⍝ **Your turn.** Make a record of how many times each of the `pets` occurs.

⍝ %% given
pets←"cat" "dog" "cat" "fish" "cat"

⍝ %% exercise count
(∪pets) : pets {≢⍵}⌸ pets
⍝ random: pets←("cat" "dog" "fish").[(2¿3),¿SIZE⍴3]
⍝ hint: A vector can be grouped by itself.
⍝ hint: Put `pets` on both sides, and count each group.
⍝ wrong: (∪pets) : ≢¨∪pets

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Write | For |
⍝ |---|---|
⍝ | `["a":1 "b":2]`, `keys:values` | A record |
⍝ | `r.a`, `r.a←v` | Reading and writing a key |
⍝ | `t.(a×b)` | Columns as names |
⍝ | `{mask#⍵}¨t` | Some rows of a table |
⍝ | `labels {…}⌸ values` | A result for each group |
