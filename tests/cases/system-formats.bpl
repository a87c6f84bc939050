⍝ JSON numbers stay exact where they can
      •json "[1,2]" "[1,2.5]" "[1,null]" "[1,true]" "[]"
[[1 2]ₓ [1 2.5] [1 $n] [1ₓ $t] ⍬ₓ]
      •json "[9007199254740993,0.5]"
9007199254740993ₓ 0.5
      •json "[-9223372036854775808,9223372036854775808]"
¯9223372036854775808ₓ 9223372036854775808ᵣ
      •json "340282366920938463463374607431768211456"
DOMAIN ERROR: the JSON text is malformed: number too large to fit in target type (line 1, column 1)
      ["fill":0] •json "[[4,null],[0.5,null],[true,null]]"
(4ₓ 0ₓ⋄0.5 0⋄$t $f)
      ["fill":0.5] •json "[4,null]"
4ₓ 0.5
      ["types":["a":0ₛ "b":$f]] •json "[{a:[[1],[2]],b:1,c:3}]"
[["a":(1⋄2)ₛ "b":$t "c":3ₓ]]
      ["types":["a":0ₓ₁]] •json "{a:300}"
DOMAIN ERROR: 300 doesn't fit the type that was asked for (line 1, column 4)
      •json "[{a:1,b:2},{b:3,a:4},{a:5,b:6}]"
("a":1 "b":2⋄"b":3 "a":4⋄"a":5 "b":6)ₓ
      •json "{a:1,b:2,a:3}"
["a":3 "b":2]ₓ

⍝ Malformed JSON names its place
      •json "[1,
      2 3]"
DOMAIN ERROR: the JSON text is malformed: expected comma (line 2, column 3)
      •json "[1,"
DOMAIN ERROR: the JSON text ends before a value is complete (line 1, column 1)
      •json "1 2"
DOMAIN ERROR: the JSON text goes on after its value (line 1, column 3)
      •json "1 ["
DOMAIN ERROR: the JSON text goes on after its value (line 1, column 3)
      •json (•ucs 65279),"7"
7ₓ

⍝ Writing JSON
      •json⁻¹ ["r":"a" "b";"x" "y"]:[1 2⋄3 4]ₓ
{"a":{"x":1,"y":2},"b":{"x":3,"y":4}}
      •json⁻¹ [⊂5 "" ⍬ (⍬:⍬) (2 0⍴0) 1e21 12ᵣ]
[5.0,"",[],{},[[],[]],1e+21,12]
      •json⁻¹ "</script>""\",•ucs 10 1
"</script>\"\\\n\u0001"
      •json⁻¹ ["f":+ "n":$n]
{"n":null}
      ["fill":∞] •json⁻¹ ∞ 1
[null,1.0]
      •json⁻¹ ∞
DOMAIN ERROR
      •json⁻¹ ["a":1 2]
DOMAIN ERROR

⍝ Reading XML
      •xml "<?xml version='1.0'?><a k='1&#10;2'>x<!-- c --> <b/>&lt;<![CDATA[&]]></a>"
["tag":"a" "attrs":["k":"1
2"] "children":["x" ["tag":"b" "attrs":(⍬:⍬) "children":0⍴⊂""] "<&"]]
      •xml "<a>
      <b></a>"
DOMAIN ERROR: expected `</b>`, but `</a>` was found (line 2 of the XML text)
      •xml "<a>"
DOMAIN ERROR: the element <a> isn't closed (line 1 of the XML text)
      •xml "<a/><b/>"
DOMAIN ERROR: <b> follows the end of the root element (line 1 of the XML text)
      •xml "<a k='1' k='2'/>"
DOMAIN ERROR: position 8: duplicated attribute, previous declaration at position 2 (line 1 of the XML text)
      •xml "<!DOCTYPE a [<!ENTITY e 'boom'>]><a>&e;</a>"
DOMAIN ERROR: &e; isn't one of XML's own entities or characters (line 1 of the XML text)

⍝ Text stays text in XML and HTML
      [p script br]←•element "p" "script" "br"
      odd←"</p> & ""q"" ]]>",•ucs 9 10 13
      back←•xml •xml⁻¹ ["title":odd] p odd
      [back.attrs.title (↑back.children)]≡[odd odd]
$t
      "text/html"⊃•mime p ["a<b" (br "") (p "") (script ["1<2 <" "/script>"])]
<p>a&lt;b<br/><p></p><script>1<2 <\/script></script></p>
      •xml⁻¹ ["a b":1] p ""
DOMAIN ERROR
      •xml⁻¹ p 5
DOMAIN ERROR
      •xml⁻¹ p •ucs 0
DOMAIN ERROR
      •element "1a"
DOMAIN ERROR

⍝ Dates
      •date "2024-02-29" "2024-02-29 06:30" "2024-02-29T06:30:00.5-01:00"
1709164800 1709188200 1709191800
      •date "2023-02-29"
DOMAIN ERROR
      •date "29/02/2024"
DOMAIN ERROR
      "%F %Hh" •date "1970-01-01 02h"
7200
      "%F %z" •date "1970-01-01 +0100"
¯3600
      ["zone":¯3600] •date "1970-01-01" "1970-01-01T00:00:00Z"
3600 0
      •date ["year":[1969 1970] "month":12]
¯2678400 28857600
      •date ["month":1]
DOMAIN ERROR
      •date ["year":[1 2] "day":[1 2 3]]
LENGTH ERROR
      •date⁻¹ ¯0.25
["year":1969 "month":12 "day":31 "hour":23 "minute":59 "second":59 "nanosecond":750000000 "weekday":3 "ordinal":365 "iso_week":1]ₓ
      "%F" •date⁻¹ 2 1⍴0 86400
"1970-01-01"
"1970-01-02"
      "%F" •date⁻¹ ⍬
0⍴⊂""
      •date⁻¹ $n
DOMAIN ERROR
      "%Q" •date⁻¹ 0
DOMAIN ERROR

⍝ Regular expressions count characters
      "né à 9h" •r "(\d)(m)?"
["text":["9"] "position":[5]ₓ "groups":[["9" ""]]]
      "abc" •r "(x)(y)"
["text":0⍴⊂"" "position":⍬ₓ "groups":0⍴⊂["" ""]]
      "a.b" •replace ["(?<dot>\.)" "[${dot}$$]"]
a[.$]b
      "ab" •replace ["" "-"]
-a-b-
      "ab" •replace "ab"
DOMAIN ERROR
      "ab" •r "a("
DOMAIN ERROR
      1 2 •r "a"
DOMAIN ERROR

⍝ Digests, compression and identifiers
      8↑¨•hash "" "é"
"e3b0c442" "4a99557e"
      (•hash "é")≡•hash 195 169
$t
      •deflate (•deflate⁻¹ 1 2),•deflate⁻¹ 3
[1 2 3]ₓ
      •deflate ¯1↓•deflate⁻¹ "hello"
DOMAIN ERROR
      "zlib" •deflate ¯3↓("zlib" •deflate⁻¹ "hello")
DOMAIN ERROR
      "deflate" •deflate ¯3↓("deflate" •deflate⁻¹ "hello")
DOMAIN ERROR
      14⊃¨(•uuid 1 4 6 7)
1467
      ≢∪(•uuid 100⍴4)
100ₓ
      (⍳16) •uuid 8
00010203-0405-8607-8809-0a0b0c0d0e0f
      •uuid 5
DOMAIN ERROR
