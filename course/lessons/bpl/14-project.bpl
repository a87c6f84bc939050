⍝ %% md
⍝ # Project: a week of bicycle hire
⍝
⍝ An imaginary town hires out bicycles, and has kept a file of one week's rides. You are to find out how the
⍝ scheme is used. There is little new to learn here: the work is in choosing among the tools that you have.
⍝
⍝ `•nget` reads a file as text, and `•csv` turns such text into a table.

⍝ %% data
rides←•csv •nget "./rides.csv"

⍝ %% md
⍝ Always look at data before you compute with it. Here are the first four rows, which `•csv⁻¹` writes as text
⍝ again.

⍝ %%
•csv⁻¹ 4↑¨rides

⍝ %% md
⍝ Each ride has its `day` of the week, the `station` where it began, the kind of `bike`, and its `minutes` and
⍝ `km`. Your answers will also be tried on other selections of rides.
⍝
⍝ **Your turn.** How many rides were there?

⍝ %% exercise count
≢rides.day
⍝ random: _rows←<SIZE¿60 ⋄ rides←{⍵.[_rows]}¨rides
⍝ hint: What are the items of a table?
⍝ hint: `≢rides` counts the columns. Count the items of any one of them.
⍝ wrong: ≢rides

⍝ %% md
⍝ ## Integers divide down

⍝ %%
+/rides.day
+/rides.day ÷ ≢rides.day
+/rides.day ÷ₐ ≢rides.day

⍝ %% md
⍝ Numbers that you type are floats. But counts are integers, and so are whole numbers that come from a file, as
⍝ the `ₓ` shows. When *both* its arguments are integers, `÷` rounds down, as Python's `//` does. The mark `ₐ`
⍝ (`` `subscripta ``) after it asks for an ordinary float.
⍝
⍝ **Your turn.** How many minutes does a ride last, on average?

⍝ %% exercise average
+/÷ₐ≢ rides.minutes
⍝ random: _rows←<SIZE¿60 ⋄ rides←{⍵.[_rows]}¨rides
⍝ hint: It is the sum divided by the count, and both of those are integers.
⍝ hint: Use `÷ₐ` where the mean had `÷`. If you write a train, remember to end it with a space.
⍝ wrong: +/÷≢ rides.minutes

⍝ %% md
⍝ ## Missing values

⍝ %%
+/rides.km
1 $n 3=1 $n 3

⍝ %% md
⍝ Real data has holes. An empty cell is read as `$n`, "not a number", which spoils any sum that it is in. It is
⍝ the only value that isn't equal to itself, and that is how to find it.
⍝
⍝ **Your turn.** What is the total distance of the rides whose distance is known?

⍝ %% exercise distance
rides.(+/(km=km)#km)
⍝ random: _rows←<3,4+SIZE¿56 ⋄ rides←{⍵.[_rows]}¨rides
⍝ hint: `km=km` is the mask of the known distances.
⍝ hint: Filter before you sum. Multiplying by the mask won't do, since `0×$n` is still `$n`.
⍝ wrong: +/rides.km
⍝ wrong: rides.(+/km×km=km)

⍝ %% md
⍝ ## Choosing by text

⍝ %%
"pedal" "electric" "pedal"∊["pedal"]

⍝ %% md
⍝ To test a column of strings, ask whether each is in a list. The list may have just one.
⍝
⍝ **Your turn.** What percentage of the rides were on an `electric` bike?

⍝ %% exercise electric
100× +/÷ₐ≢ rides.bike∊["electric"]
⍝ random: _rows←<SIZE¿60 ⋄ rides←{⍵.[_rows]}¨rides
⍝ hint: The mean of a mask is the fraction that is true.
⍝ hint: Make the mask, take its mean, and multiply by 100. Both the sum and the count are integers.
⍝ wrong: +/rides.bike∊["electric"]
⍝ wrong: 100× +/÷≢ rides.bike∊["electric"]
⍝ wrong: 100× +/÷ₐ≢ rides.bike∊"electric"

⍝ %% md
⍝ ## Money
⍝
⍝ **Your turn.** A ride costs 1 to start, which covers its first 15 minutes. Each minute after that costs 0.2.
⍝ What did the town take in all?

⍝ %% exercise takings
+/1+0.2×0⌈rides.minutes-15
⍝ random: _rows←<SIZE¿60 ⋄ rides←{⍵.[_rows]}¨rides
⍝ hint: Work out the price of every ride at once, starting from the extra minutes.
⍝ hint: A short ride has no extra minutes, not a negative number of them. `0⌈` sees to that.
⍝ wrong: +/1+0.2×rides.minutes-15
⍝ wrong: 1+0.2×+/0⌈rides.minutes-15

⍝ %% md
⍝ ## Station by station
⍝
⍝ **Your turn.** Make a record of the average minutes of a ride from each station.

⍝ %% exercise stations
rides.((∪station) : station {+/÷ₐ≢ ⍵}⌸ minutes)
⍝ random: _rows←<1 2,3+SIZE¿57 ⋄ rides←{⍵.[_rows]}¨rides
⍝ hint: This is a job for `⌸`, with the stations as labels.
⍝ hint: The form is `(∪labels) : labels {…}⌸ values`, with a mean in the braces.
⍝ wrong: rides.((∪station) : station {+/÷≢ ⍵}⌸ minutes)

⍝ %% md
⍝ **Your turn.** At which station did the longest ride, in minutes, begin? If several are as long, take the
⍝ first.

⍝ %% exercise longest
rides.(↑station.[⍒minutes])
⍝ random: _rows←<SIZE¿60 ⋄ rides←{⍵.[_rows]}¨rides
⍝ hint: Put the stations in order of the minutes, with the longest first.
⍝ hint: Grade one column to index another. Then `↑` gives the first item.
⍝ wrong: ⌈/rides.minutes
⍝ wrong: rides.(↑station.[⍋minutes])

⍝ %% md
⍝ ## The report
⍝
⍝ **Your turn.** Draw seven bars, for the number of rides on each day from 1 to 7.

⍝ %% exercise chart
"bar" •plot +/(1+⍳7)=⊗rides.day
⍝ random: _rows←<(1+SIZE)¿60 ⋄ rides←{⍵.[_rows]}¨rides
⍝ hint: A day with no rides still needs its bar, so `⌸` isn't the tool.
⍝ hint: You counted the faces of dice in the lesson on plots.
⍝ wrong: "bar" •plot rides.(day {≢⍵}⌸ day)

⍝ %% md
⍝ ## Where to go from here
⍝
⍝ You have read a file, cleaned it, summarised it and drawn it, without one loop. Try the same on a file of your
⍝ own.
⍝
⍝ - `burin` starts a REPL, in which `]help` lists every glyph.
⍝ - `burin find '4 4 9 4 2' '4 9 2'` finds a function from an example of what it should do.
⍝ - `burin trace -e CODE` shows each step of a line that puzzles you.
⍝ - `burin check FILE` finds the mistakes with spaces that everyone makes.
