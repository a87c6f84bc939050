⍝ %% md
⍝ # Right to left
⍝
⍝ What do you expect of this line?

⍝ %%
2×3+4

⍝ %% md
⍝ Python would say 10. BPL has dozens of functions, and nobody could remember which of them come before which.
⍝ So there is one rule for all: **a function takes everything on its right**. Here `×` takes `3+4`, which is 7.
⍝
⍝ **Your turn.** The distance round a field is twice the sum of its `length` and its `width`. Write that with no
⍝ parentheses.

⍝ %% given
length←30
width←20

⍝ %% exercise fence
2×length+width
⍝ without: (
⍝ random: length←1+¿5×SIZE ⋄ width←1+¿5×SIZE
⍝ hint: The sum must happen first, so it goes on the right.
⍝ hint: It has the same form as `2×3+4`.
⍝ wrong: length+width×2

⍝ %% md
⍝ ## Parentheses

⍝ %%
(2×3)+4

⍝ %% md
⍝ On its left, a function takes just one thing: a number or a vector of them, a name, or something in
⍝ parentheses. So parentheses work as they always have.
⍝
⍝ **Your turn.** This line should add one `tip` to the cost of the meals, but it adds a tip for every meal. Mend
⍝ it.

⍝ %% given
price←12
meals←3
tip←5

⍝ %% exercise bill
(price×meals)+tip
⍝ start: price×meals+tip
⍝ random: price←2+¿4×SIZE ⋄ meals←1+¿SIZE ⋄ tip←1+¿5
⍝ hint: As it stands, `×` takes `meals+tip`.
⍝ hint: Put parentheses round the part that must happen first.
⍝ wrong: price×(meals+tip)

⍝ %% md
⍝ ## Doing without them

⍝ %%
4+2×3

⍝ %% md
⍝ That is 10 as well. Since `+` doesn't mind which way round its arguments are, the long one can go on the
⍝ right, where it needs no parentheses. Most BPL is written so: the first step is on the right, and each further
⍝ step is added on the left.
⍝
⍝ **Your turn.** To turn Celsius into Fahrenheit, multiply by 1.8 and then add 32. Do it with no parentheses.

⍝ %% given
celsius←0 20 100

⍝ %% exercise fahrenheit
32+1.8×celsius
⍝ without: (
⍝ random: celsius←5×¿SIZE⍴9
⍝ hint: Begin with the first step, `1.8×celsius`.
⍝ hint: Now add the second step on its left.
⍝ wrong: celsius×1.8+32

⍝ %% md
⍝ ## Take care with minus

⍝ %%
10-3-2
(10-3)-2

⍝ %% md
⍝ The first line is 10 minus *all of* `3-2`. This is the place where the rule most often surprises people, and
⍝ `÷` has the same trap.
⍝
⍝ **Your turn.** What is left of the `pay` after both `rent` and `food`? Use no parentheses.

⍝ %% given
pay←2000
rent←800
food←300

⍝ %% exercise left
pay-rent+food
⍝ without: (
⍝ random: pay←20+¿9×SIZE ⋄ rent←1+¿9 ⋄ food←1+¿9
⍝ hint: `pay-` takes away everything that follows it.
⍝ hint: What follows should be the total that is spent.
⍝ wrong: pay-rent-food

⍝ %% md
⍝ ## A chain of steps
⍝
⍝ Functions of one argument follow the same rule. Watch a line grow, one step at a time.

⍝ %%
⍳4
1+⍳4
⌽1+⍳4

⍝ %% md
⍝ It *runs* from right to left, but it *reads* from left to right, like English: the reverse of one plus the
⍝ first four numbers. To understand a long line, try its right-hand end first.
⍝
⍝ **Your turn.** Give the first `n` odd numbers, with the largest first.

⍝ %% given
n←4

⍝ %% exercise odds
⌽1+2×⍳n
⍝ random: n←SIZE
⍝ hint: Start from `⍳n`. What turns 0 1 2 3 into 0 2 4 6?
⍝ hint: Double, then add one, then reverse. Each new step goes on the left.
⍝ wrong: 1+2×⍳n
⍝ wrong: ⌽2×1+⍳n

⍝ %% md
⍝ ## Which meaning?

⍝ %%
|¯3 4
5|13 20

⍝ %% md
⍝ `|` with one argument drops the sign, as Python's `abs` does. With two it gives a remainder, and the divisor
⍝ is on the *left*: `5|13` is Python's `13 % 5`. That way round, it can join a chain with no parentheses.
⍝
⍝ A function has two arguments when there is a value just before it, and one when there is another function or
⍝ nothing.

⍝ %%
10-|¯3

⍝ %% md
⍝ **Your turn.** A clock with 24 hours shows `now`. What will it show after each `wait`?

⍝ %% given
now←22
wait←1 5 30

⍝ %% exercise clock
24|now+wait
⍝ random: now←¿24 ⋄ wait←¿SIZE⍴48
⍝ hint: Add first. Then keep the remainder after dividing by 24.
⍝ hint: The 24 goes on the left of `|`.
⍝ wrong: (now+wait)|24
⍝ wrong: now+24|wait

⍝ %% md
⍝ ## Putting it together

⍝ %%
0⌈¯2 5 130

⍝ %% md
⍝ **Your turn.** A sensor's `readings` should lie between 0 and 100. Raise those that are too low to 0, and
⍝ lower those that are too high to 100, with no parentheses.

⍝ %% given
readings←¯2 5 130

⍝ %% exercise clamp
100⌊0⌈readings
⍝ without: (
⍝ input: readings←¯1 101
⍝ random: readings←¯50+¿SIZE⍴200
⍝ hint: The example does half of the job.
⍝ hint: Add a second step on its left, which keeps the smaller of 100 and each reading.
⍝ wrong: 100⌈0⌊readings
⍝ wrong: 0⌈readings

⍝ %% md
⍝ ## What you have learned
⍝
⍝ - A function takes everything on its right, and one thing on its left.
⍝ - Build a line from the right, adding one step at a time on the left.
⍝ - `|` gives a size without its sign, or with two arguments a remainder.
