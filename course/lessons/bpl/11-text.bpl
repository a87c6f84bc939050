⍝ %% md
⍝ # Text

⍝ %%
≢"hello"
⌽"hello"
"hello"='l'

⍝ %% md
⍝ A string is a vector of characters, so all that you know about vectors works on text. Unlike Python, BPL has
⍝ two kinds of quotes for two things: `"l"` is a string, and `'l'` is a single character.
⍝
⍝ **Your turn.** How many vowels are in the `text`? It is all in lower case.

⍝ %% given
text←"array thinking"

⍝ %% exercise vowels
+/text∊"aeiou"
⍝ input: text←"aeiou"
⍝ random: text←"aeioubcdst ".[¿(2×SIZE)⍴11]
⍝ hint: Make a mask of the characters that are vowels, and count.
⍝ hint: `∊` tests each character on its left against the string on its right.
⍝ wrong: +/"aeiou"∊text

⍝ %% md
⍝ ## Leaving things out

⍝ %%
"banana"~"an"

⍝ %% md
⍝ With two arguments, `~` is *without*. It works on any vectors.
⍝
⍝ **Your turn.** Remove the spaces and dashes from the `phone` number.

⍝ %% given
phone←"020-7946 0018"

⍝ %% exercise phone
phone~" -"
⍝ random: phone←"0","12345 -".[¿(1+SIZE)⍴7]
⍝ hint: You can remove both kinds of character at once.
⍝ hint: The right argument is a string of two characters.
⍝ wrong: phone~" "
⍝ wrong: " -"~phone

⍝ %% md
⍝ ## Numbers in text

⍝ %%
"Total: ",⍕12.5
2⍕10÷3

⍝ %% md
⍝ `⍕` (`` `format ``) turns a number into text, as `str` does, and a comma joins strings. On its left you may
⍝ give a number of decimal places.
⍝
⍝ **Your turn.** Make a label such as `tea: 2.50`, with the `price` to two decimal places.

⍝ %% given
item←"tea"
price←2.5

⍝ %% exercise label
item,": ",2⍕price
⍝ random: item←(¿3)⊃"jam" "rice" "oil" ⋄ price←0.25×1+¿9×SIZE
⍝ hint: Join three strings. The one in the middle is a colon and a space.
⍝ hint: The last is the price, formatted with 2 on the left.
⍝ wrong: item,": ",price
⍝ wrong: item,": ",⍕price

⍝ %% md
⍝ ## Cutting into words

⍝ %%
line←"one two three"
line≠' '
(line≠' ')⊆line

⍝ %% md
⍝ `⊆` (`` `partition ``) is like `#`, but it keeps each unbroken stretch as a separate piece. The result is a
⍝ vector of strings, which is a job for Each.
⍝
⍝ **Your turn.** How long is the longest word in the `line`?

⍝ %% given
line←"a stitch in time"

⍝ %% exercise longest
⌈/≢¨(line≠' ')⊆line
⍝ random: line←"a ",∊{((1+¿6)↑"wander")," "}¨⍳SIZE
⍝ hint: Cut it into words, and count the letters of each.
⍝ hint: `≢¨` gives the lengths. Then reduce.
⍝ wrong: ≢(line≠' ')⊆line

⍝ %% md
⍝ ## Joining again

⍝ %%
words←"one" "two" "three"
words,¨'!'
∊words,¨'!'

⍝ %% md
⍝ With one argument, `∊` flattens any nesting into one plain vector, so it joins strings.
⍝
⍝ **Your turn.** Join the `words` with a dash between each and the next, and none at either end.

⍝ %% given
words←"up" "to" "date"

⍝ %% exercise join
1↓∊'-',¨words
⍝ random: words←("red" "hot" "tea" "pot").[¿SIZE⍴4]
⍝ hint: Give every word a dash, and flatten. That leaves one dash too many.
⍝ hint: If the dashes go in front, `1↓` removes the spare one.
⍝ wrong: ∊words,¨'-'

⍝ %% md
⍝ ## Capitals

⍝ %%
1 •c "Oslo"
¯1 •c "Oslo"

⍝ %% md
⍝ Functions that are needed less often have a name after a bullet, `•` (`` `bullet ``). `•c` changes case. With
⍝ one argument, `↑` gives the first item:

⍝ %%
↑"Oslo"

⍝ %% md
⍝ **Your turn.** Make an abbreviation from the first letter of each of the `words`, in capitals.

⍝ %% given
words←"portable" "network" "graphics"

⍝ %% exercise initials
1 •c ↑¨words
⍝ random: words←("red" "hot" "tea" "pot").[¿SIZE⍴4]
⍝ hint: Take the first of each word. Those characters make a string.
⍝ hint: Then put `1 •c` before it, with spaces.
⍝ wrong: ↑¨words
⍝ wrong: 1 •c ↑words

⍝ %% md
⍝ ## Looking things up

⍝ %%
"abcde"⍳"bead"
$a

⍝ %% md
⍝ With two arguments, `⍳` finds the position of each item on the right in the vector on the left. It is the
⍝ opposite of indexing. `$a` is the alphabet in capitals.
⍝
⍝ **Your turn.** Encode the `word` by moving each letter `shift` places along the alphabet. After Z comes A
⍝ again.

⍝ %% given
shift←3
word←"ZEBRA"

⍝ %% exercise caesar
$a.[26|shift+$a⍳word]
⍝ random: shift←1+¿25 ⋄ word←$a.[¿SIZE⍴26]
⍝ hint: Turn the letters into positions, change the positions, and turn them back.
⍝ hint: `26|` wraps a position round, as `24|` did for the clock.
⍝ hint: Index `$a` with the result, written as one run.
⍝ wrong: $a.[shift+$a⍳word]

⍝ %% md
⍝ ## A string as one item

⍝ %%
pets←"cat" "dog" "fish"
pets⍳"dog"
pets⍳⊂"dog"

⍝ %% md
⍝ The first search looked for `d`, `o` and `g`, and gave 3 for each, which means "not there". `⊂`
⍝ (`` `enclose ``) wraps a whole array, so that it counts as one item.
⍝
⍝ **Your turn.** Is this `name` one of the `guests`?

⍝ %% given
guests←"Ada" "Ben" "Cy"
name←"Ben"

⍝ %% exercise invited
(⊂name)∊guests
⍝ input: name←"Be"
⍝ random: name←(¿5)⊃"Ada" "Bo" "Cy" "Di" "Ben"
⍝ hint: `∊` would test each letter of the name.
⍝ hint: Enclose the name, in parentheses, on the left of `∊`.
⍝ wrong: name∊guests
⍝ wrong: ⊂name∊guests

⍝ %% md
⍝ ## What you have learned
⍝
⍝ | Write | For |
⍝ |---|---|
⍝ | `a~b` | `a` without the items of `b` |
⍝ | `⍕n`, `2⍕n` | A number as text |
⍝ | `mask⊆text` | Pieces |
⍝ | `∊pieces` | One string again |
⍝ | `a⍳b` | Where each of `b` is in `a` |
⍝ | `⊂text` | A string as one item |
