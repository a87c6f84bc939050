⍝ %% md
⍝ # Runs and spaces
⍝
⍝ These two lines differ only in their spaces.

⍝ %%
2×3+4
2×3 + 4

⍝ %% md
⍝ In BPL, what looks grouped *is* grouped. A stretch of code with no spaces in it is a *run*, and a run behaves
⍝ as if it had parentheses round it. So the second line is `(2×3)+4`.
⍝
⍝ **Your turn.** Add one `tip` to the cost of the meals. Change only the spaces.

⍝ %% given
price←12
meals←3
tip←5

⍝ %% exercise bill
price×meals + tip
⍝ start: price×meals+tip
⍝ without: (
⍝ random: price←2+¿4×SIZE ⋄ meals←2+¿SIZE ⋄ tip←1+¿5
⍝ hint: Which part should stay together as a run?
⍝ hint: Put a space on each side of `+`.
⍝ wrong: price × meals+tip

⍝ %% md
⍝ ## Two runs

⍝ %%
1+2 × 3+4

⍝ %% md
⍝ Each run is worked out by itself, and then the function between them takes the two results.
⍝
⍝ **Your turn.** A car's odometer went from `km_0` to `km_1` between the hours `t_0` and `t_1`. Find its speed,
⍝ with no parentheses.

⍝ %% given
km_0←100 ⋄ km_1←280
t_0←9 ⋄ t_1←12

⍝ %% exercise speed
km_1-km_0 ÷ t_1-t_0
⍝ without: (
⍝ random: km_0←10×1+¿SIZE ⋄ km_1←km_0+12×1+¿9 ⋄ t_0←1+¿9 ⋄ t_1←t_0+2+¿3
⍝ hint: It is one difference divided by another.
⍝ hint: Write each difference as a run, and put spaces round `÷`.
⍝ wrong: km_1-km_0÷t_1-t_0

⍝ %% md
⍝ ## Between runs, the old rule holds

⍝ %%
2×3 + 4×5 + 1
20 - 2×3 - 4

⍝ %% md
⍝ Spaces don't bring back Python's rules. The runs are worked out, and what remains still goes from right to
⍝ left. The second line is `20-6-4`, which is 20 minus 2.
⍝
⍝ **Your turn.** Find the length of the long side of a right-angled triangle: the square root of `a` squared
⍝ plus `b` squared. Use no parentheses. `a*2` is `a` squared.

⍝ %% given
a←3 5
b←4 12

⍝ %% exercise hypotenuse
√ a*2 + b*2
⍝ without: (
⍝ random: a←2+¿SIZE⍴9 ⋄ b←2+¿SIZE⍴9
⍝ hint: Make each square a run. Then think about which run `√` is in.
⍝ hint: If `√` touches `a*2`, it is in that run, and takes only that. Put a space after it.
⍝ wrong: √a*2 + b*2
⍝ wrong: √a*2+b*2

⍝ %% md
⍝ ## A space on one side only

⍝ %%
10 - 3
10 -3

⍝ %% md
⍝ The second line has two runs, `10` and `-3`, and each is a value. Values side by side make a vector. There is
⍝ no error, only a surprise. So put spaces on both sides of a function, or on neither.
⍝
⍝ **Your turn.** This should give one number: the cost of the goods, less the `discount`. Mend it.

⍝ %% given
price←20 ⋄ count←3 ⋄ discount←5

⍝ %% exercise discount
price×count - discount
⍝ start: price×count -discount
⍝ random: price←5+¿4×SIZE ⋄ count←2+¿SIZE ⋄ discount←1+¿5
⍝ hint: `-discount` is a run of its own here, which negates.
⍝ hint: Taking the space out would give `count-discount` to `×`. Add one instead.
⍝ wrong: price×count-discount

⍝ %% md
⍝ ## Numbers stick together

⍝ %%
1 2 3+10
x←1
x 2 3+10

⍝ %% md
⍝ Plain numbers with spaces between them count as a single thing, so their spaces don't end a run. A name never
⍝ joins them. The last line is two runs, `x` and `2 3+10`, side by side. The result is a vector whose second
⍝ item is itself a vector.
⍝
⍝ That is why vectors of names need square brackets.

⍝ %%
[x 2 3]+10

⍝ %% md
⍝ **Your turn.** This should give the `width` and the `height`, both multiplied by the `zoom`. Mend it.

⍝ %% given
width←4 ⋄ height←3 ⋄ zoom←10

⍝ %% exercise zoom
[width height]×zoom
⍝ start: width height×zoom
⍝ random: width←1+¿3×SIZE ⋄ height←1+¿3×SIZE ⋄ zoom←2+¿9
⍝ hint: As it stands, only `height` is multiplied.
⍝ hint: Make one vector of the two names first.
⍝ wrong: [width height×zoom]

⍝ %% md
⍝ ## Runs in brackets

⍝ %%
n←10
[n-1 n n+1]

⍝ %% md
⍝ In square brackets, each run is one item. If an item needs spaces of its own, separate the items with
⍝ semicolons.

⍝ %%
[n×2 + 1;n]

⍝ %% md
⍝ **Your turn.** Give a vector of two numbers: the area of a rectangle, and then the distance round it.

⍝ %% given
w←4 ⋄ h←3

⍝ %% exercise rectangle
[w×h 2×w+h]
⍝ random: w←1+¿3×SIZE ⋄ h←2+¿3×SIZE
⍝ hint: You found the distance round a field in the last lesson.
⍝ hint: Write two runs in one pair of brackets, with a space between them and no comma.
⍝ wrong: [w×h,2×w+h]

⍝ %% md
⍝ ## Writing a matrix

⍝ %%
[1 2 3⋄4 5 6]

⍝ %% md
⍝ In brackets, `⋄` (`` `diamond ``) ends a row. Outside them it ends a statement, as it has in some of the lines
⍝ that you were given.
⍝
⍝ **Your turn.** Make a matrix whose first row is `x` and its double, and whose second row is `y` and its
⍝ double.

⍝ %% given
x←3 ⋄ y←5

⍝ %% exercise doubles
[x 2×x⋄y 2×y]
⍝ random: x←1+¿3×SIZE ⋄ y←1+¿9
⍝ hint: Each row has two runs.
⍝ hint: The first row is `x 2×x`. Then comes the diamond.
⍝ wrong: [x y⋄2×x 2×y]

⍝ %% md
⍝ ## What you have learned
⍝
⍝ - A run is code with no spaces in it, and acts as if it were in parentheses.
⍝ - Put spaces on both sides of a function, or on neither.
⍝ - In square brackets each run is an item, and `⋄` starts a new row.
