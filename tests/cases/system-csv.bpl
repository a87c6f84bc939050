⍝ Each column takes the kind that holds its cells
      •csv "n,x,s
      1,0.5,ash
      -2,1e3,""elm, red"""
["n":[1 ¯2]ₓ "x":[0.5 1000] "s":["ash" "elm, red"]]
      •csv "n,s
      1,
      ,yew"
["n":[1 $n] "s":["" "yew"]]
      (•csv "id
      9007199254740993
      0.5").id
9007199254740993ₓ 0.5
      (•csv "id
      18446744073709551616").id
[18446744073709551616ᵣ]
      (•csv "code
      12e3456").code
["12e3456"]
      •csv "a,b"
["a":0⍴⊂"" "b":0⍴⊂""]
      •csv ""
0⍴⊂""
      ["header":$f] •csv "1,x
      2,y"
(1ₓ 2ₓ⋄"x" "y")

⍝ A mark, line endings, blank lines and unused columns change nothing
      want←["tree":["ash" "elm"] "age":[40 7]ₓ]
      [cr lf]←•ucs 13 10
      want≡•csv (•ucs 65279),"""tree"",age",cr,lf,"ash,40",cr,lf,"elm,7"
$t
      want≡•csv "tree,age",cr,"ash,40",cr,"elm,7",cr
$t
      want≡•csv lf,"tree,age",lf,lf,"ash,40",lf,"  ",lf,"elm,7",lf,lf
$t
      want≡•csv ",,",lf,"tree,age,,",lf,"ash,40,,",lf,"elm,7,,"
$t
      want≡•csv "sep=;",lf,"tree;age",lf,"ash;40",lf,"elm;7"
$t
      want≡•csv "tree,age",lf,"ash, 40",lf,"elm,7 "
$t

⍝ Options choose the table within the file
      ["separator":';'] •csv "tree;age
      ash;40"
["tree":["ash"] "age":[40]ₓ]
      ["separator":','] •csv "tree;age
      ash;40"
["tree;age":["ash;40"]]
      ["skip":1] •csv "Survey,
      tree,age
      ash,40"
["tree":["ash"] "age":[40]ₓ]
      •csv "Survey
      tree,age
      ash,40"
LENGTH ERROR: line 2 of the CSV text has 2 cells, but line 1 has 1 cell
      ["footer":1] •csv "tree,age
      ash,40
      elm,7
      Total,47"
["tree":["ash" "elm"] "age":[40 7]ₓ]
      ["skip_lines":2] •csv "tree,age
      ,years
      ash,40
      elm,7"
["tree":["ash" "elm"] "age":[40 7]ₓ]
      ["empty_rows":$t] •csv "a,b
      1,2
      ,"
["a":[1 $n] "b":[2 $n]]
      ["empty_rows":$f] •csv "a,b
      1,2
      ,"
["a":[1]ₓ "b":[2]ₓ]

⍝ Numbers in other spellings
      ["text_columns":"zip"] •csv "zip
      00501"
["zip":["00501"]]
      ["numeric_columns":0] •csv "zip
      00501"
["zip":[501]ₓ]
      ["separator":';' "decimal":',' "thousands":'.'] •csv "x;y
      1.500;−2,5"
["x":[1500]ₓ "y":[¯2.5]]
      ["missing":["NA" "?"]] •csv "x
      NA
      2
      ?"
["x":[$n 2 $n]]
      ["units":["$" "kg"]] •csv "x,y
      $3,1 kg
      -$4,2kg"
["x":[3 ¯4]ₓ "y":[1 2]ₓ]

⍝ Spaces
      ["trim":$t] •csv "a, b
      1, ""x, y"""
["a":[1]ₓ "b":["x, y"]]
      ["trim":$f] •csv "a, b
      1, 2"
["a":[1]ₓ " b":[" 2"]]

⍝ Ragged rows and stray quotes name their line
      •csv "a,b
      ""two
      lines"",1

      3,4,5"
LENGTH ERROR: line 5 of the CSV text has 3 cells, but line 1 has 2 cells
      •csv "a,b
      1,2
      3"
LENGTH ERROR: line 3 of the CSV text has 1 cell, but line 1 has 2 cells
      ["pad":$t] •csv "a,b
      1,2,
      3"
["a":[1 3]ₓ "b":[2 $n]]
      ["pad":$t] •csv "a,b
      1,2,3"
LENGTH ERROR: line 2 of the CSV text has 3 cells, but line 1 has 2 cells
      •csv "a,b
      1,""x
      2,y"
DOMAIN ERROR: a cell on line 2 of the CSV text opens a quote that isn't closed
      •csv "a,b
      1,""x
      2,""y"""
DOMAIN ERROR: a cell on line 2 of the CSV text opens a quote that isn't closed
      •csv "a,b
      1,""5"" nail"
DOMAIN ERROR: a cell on line 2 of the CSV text has text after its closing quote
      ["quotechar":""] •csv "a,b
      1,""5"" nail"
["a":[1]ₓ "b":["""5"" nail"]]
      •csv "a,b
      1,5"" nail"
["a":[1]ₓ "b":["5"" nail"]]
      •csv "a,a
      1,2"
DOMAIN ERROR: the header on line 1 names two columns "a": ["header":$f] reads it as data

⍝ Fill and types
      ["fill":0] •csv "a,b
      1,
      ,2.5"
["a":[1 0]ₓ "b":[0 2.5]]
      ["fill":0.5] •csv "a,b
      1,1
      ,2"
["a":[1ₓ 0.5] "b":[1 2]ₓ]
      ["types":[0ₓ₁ 0ₛ $f "" 0ᵣ]] •csv "a,b,c,d,e
      1,2,TRUE,04,0.1"
["a":[1]ₓ₁ "b":[2]ₛ "c":[$t] "d":["04"] "e":[1ᵣ10]]
      ["types":["a":0ₓ₁]] •csv "a
      256"
DOMAIN ERROR: "256" on line 2, in column "a", isn't a value of the type that was asked for
      ["types":["a":0ₓ]] •csv "a
      1.5"
DOMAIN ERROR: "1.5" on line 2, in column "a", isn't a value of the type that was asked for
      ["types":["a":0ₓ]] •csv "a,b
      ,1"
DOMAIN ERROR: line 2 has no value in column "a"
      ["types":[0ₓ 0ₓ]] •csv "a
      1"
LENGTH ERROR
      ["numeric_columns":"b"] •csv "a
      1"
INDEX ERROR
      ["numeric_columns":"a"] •csv "a
      x"
DOMAIN ERROR: "x" on line 2, in column "a", isn't a number
      •prefs ["kinds":"static" "int":32]
      •csv "a
      3000000000"
DOMAIN ERROR

⍝ Writing
      show←{⍵ •replace ["\n" "|"]}
      show •csv⁻¹ ["n":[1 ¯2]ₓ "x":[3 $n] "s":["a,b" "say ""hi"""]]
n,x,s|1,3.0,"a,b"|-2,,"say ""hi"""|
      show •csv⁻¹ ["s":["" "x"]]
s|""|x|
      show ["separator":';' "decimal":',' "thousands":'.'] •csv⁻¹ [[¯1234567.5 100] [1000 1]ₓ]
-1.234.567,5;1.000|100,0;1|
      show ["forcequotes":2 "fill":0] •csv⁻¹ ["n":[0 1]ₓ]
"n"|""|"1"|
      show •csv⁻¹ ["=a":["=1+1" "@x" "ok"] "n":[¯1 2 3]ₓ]
=a,n|=1+1,-1|@x,2|ok,3|
      show ["escapeformulas":$t] •csv⁻¹ ["=a":["=1+1" " @x" "ok"] "n":[¯1 2 3]ₓ]
'=a,n|'=1+1,-1|' @x,2|ok,3|
      •csv⁻¹ ["a":[1r3]]
DOMAIN ERROR
      •csv⁻¹ ["a":[1 2] "b":[3]]
LENGTH ERROR
      •csv⁻¹ 1 2
RANK ERROR
      ["quotechar":""] •csv⁻¹ ["a":["x,y"]]
DOMAIN ERROR
