⍝ A file is replaced only on request
      "a.txt" •nput "één"
      "a.txt" •nput "two"
IO ERROR
      ["path":"a.txt" "overwrite":$t] •nput 1 256
DOMAIN ERROR
      •nget "a.txt"
één
      (["path":"a.txt" "overwrite":$t] •nput 104 105)
2ₓ
      •nget "a.txt" "./a.txt"
"hi" "hi"
      "-" •nput "out",•ucs 10
out
      •remove "a.txt"

⍝ Bytes that aren't UTF-8
      "b.txt" •nput 97 10 99 233
      •nget "b.txt"
IO ERROR: b.txt isn't UTF-8 text: line 2 holds the byte 233
      •ucs ["binary":$t] •nget "b.txt"
a
cé
      ["encoding":"latin1"] •nget "b.txt"
DOMAIN ERROR
      •remove "b.txt"

⍝ Failures name the path
      •nget "absent.txt"
IO ERROR
      "absent/a.txt" •nput ""
IO ERROR
      "b" •rename "absent.txt"
IO ERROR
      ["mode":1] •nget "absent.txt"
DOMAIN ERROR

⍝ Directories
      •mkdir "d/e"
      "d/e/x.csv" •nput "12345"
      "d/.y" •nput ""
      "f" •copy "d"
      (["recurse":$t] •readdir "f").(path kind hidden)
("f/.y" "f/e" "f/e/x.csv"⋄"file" "dir" "file"⋄$t $f $f)
      (•metadata "f/e/x.csv" "f/z").(len readable)
(5ₓ 0ₓ⋄$t $f)
      "d/e/inner" •copy "d"
IO ERROR
      •readdir "d/.y"
IO ERROR
      "[" •readdir "d"
DOMAIN ERROR
      •remove "d"
IO ERROR
      ["recurse":$t] •remove "d" "f"
      (•readdir ".").name
0⍴⊂""

⍝ Unique names
      5↑(["unique":$t "prefix":"run"] •mkdir "u")
u/run
      ≢∪{["path":"u" "unique":$t] •nput ⍵}¨"a" "a"
2ₓ
      ["prefix":"run"] •mkdir "u"
DOMAIN ERROR
      ["unique":$t "prefix":"../run"] •mkdir "u"
DOMAIN ERROR
      ["recurse":$t] •remove "u"

⍝ Paths
      •path "/a/.b" "c.d.e" ""
["parent":["/a" "" ""] "stem":[".b" "c.d" ""] "extension":["" "e" ""] "name":[".b" "c.d.e" ""]]
      {⍵.extension←"tsv" ⋄ ⍵}@•path "in/t.csv"
in/t.tsv
      •path⁻¹ ["stem":["a" "b"] "extension":["c" "d" "e"]]
LENGTH ERROR
