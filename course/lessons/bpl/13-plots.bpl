⍝ %% md
⍝ # Plots

⍝ %%
•plot 3 1 4 1 5

⍝ %% md
⍝ `•plot` makes a chart. The notebook draws it. A terminal can't, and shows what a chart really is: a record of
⍝ data and settings. Given a vector, it draws a line through the items.
⍝
⍝ **Your turn.** Plot the running total of the `rain`.

⍝ %% given
rain←0 2 5 0 1 3

⍝ %% exercise line
•plot +\rain
⍝ random: rain←¿(1+SIZE)⍴9
⍝ hint: Work out the numbers first, and put `•plot` before them.
⍝ hint: A running total is a scan.
⍝ wrong: •plot rain

⍝ %% md
⍝ ## Bars

⍝ %%
"bar" •plot ["oak":12 "ash":7 "elm":9]

⍝ %% md
⍝ On the left goes the kind of mark: `"line"`, `"bar"` or `"point"`. A record's keys label the bars.
⍝
⍝ **Your turn.** Draw the `votes` as bars, with the tallest first. Bars in order are easier to compare.

⍝ %% given
votes←["Ada":12 "Ben":31 "Cy":18]

⍝ %% exercise bars
"bar" •plot >votes
⍝ random: votes←"Ada" "Ben" "Cy":3¿9×SIZE
⍝ keys: in order
⍝ hint: A record can be sorted, and its keys go with it.
⍝ hint: Sort down, with `>`.
⍝ wrong: "bar" •plot votes
⍝ wrong: •plot >votes

⍝ %% md
⍝ ## One thing against another

⍝ %%
x←0.5×⍳7
•plot ["x":x "square":x*2]

⍝ %% md
⍝ Given a table, it draws each column against the one called `x`.
⍝
⍝ **Your turn.** Is `weight` related to `height`? Draw points, with the heights as `x` and the weights in a
⍝ column called `weight`.

⍝ %% given
height←152 165 171 183
weight←51 63 66 80

⍝ %% exercise points
"point" •plot ["x":height "weight":weight]
⍝ random: height←150+¿SIZE⍴40 ⋄ weight←50+¿SIZE⍴40
⍝ hint: Make a table of two columns.
⍝ hint: Put `"point"` on the left of `•plot`.
⍝ wrong: "point" •plot ["x":weight "weight":height]

⍝ %% md
⍝ ## Several lines

⍝ %%
•plot ["north":[3 5 4 6] "south":[2 2 5 7]]

⍝ %% md
⍝ With no `x`, each column is drawn against its positions.
⍝
⍝ **Your turn.** Plot two lines: the `price`, under the key `price`, and the highest price so far, under the key
⍝ `record`.

⍝ %% given
price←10 14 11 15 9 12

⍝ %% exercise two lines
•plot ["price":price "record":⌈\price]
⍝ random: price←1+¿(1+SIZE)⍴20
⍝ hint: The highest so far is a scan.
⍝ hint: The second entry is `"record":⌈\price`.
⍝ wrong: •plot ["price":price "record":⌈/price]

⍝ %% md
⍝ ## Settings

⍝ %%
chart←["mark":"bar" "title":"Trees"] •plot ["oak":12 "ash":7]
chart.y.title←"Count"
chart

⍝ %% md
⍝ For more than the mark, put a record of settings on the left. And since a chart is a record, you can change it
⍝ afterwards.
⍝
⍝ **Your turn.** Give this `chart` the title `Rain`, and give its y axis the title `mm`.

⍝ %% given
chart←•plot 0 2 5 0 1

⍝ %% exercise titles
chart.title←"Rain" ⋄ chart.y.title←"mm"
⍝ check: chart
⍝ random: chart←•plot ¿(1+SIZE)⍴9
⍝ hint: It takes two assignments, with `⋄` between them.
⍝ hint: One is to `chart.title`.
⍝ wrong: chart.title←"Rain"

⍝ %% md
⍝ ## A histogram

⍝ %%
rolls←2 0 2 3 2
(⍳4)=⊗rolls
+/(⍳4)=⊗rolls

⍝ %% md
⍝ Most of the work in a chart is getting the numbers. Here each row marks where one value occurs, so its sum
⍝ counts them, even if there are none.
⍝
⍝ **Your turn.** Draw six bars that show how often the `dice` fell on 1, on 2, and so on up to 6.

⍝ %% given
dice←3 6 1 3 3 5 6

⍝ %% exercise histogram
"bar" •plot +/(1+⍳6)=⊗dice
⍝ random: dice←1+¿(1+SIZE)⍴6
⍝ hint: Count as the example does, but for the values from 1 to 6.
⍝ hint: Those values are `1+⍳6`.
⍝ wrong: "bar" •plot +/(⍳6)=⊗dice
⍝ wrong: "bar" •plot dice

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Write | For |
⍝ |---|---|
⍝ | `•plot v` | A line |
⍝ | `"bar" •plot record` | Bars with labels |
⍝ | `"point" •plot table` | Each column against `x` |
⍝ | `chart.title←"…"` | A setting |
