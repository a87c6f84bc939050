⍝ Each mark draws one shape for each value
      shapes←{all←(•xml "image/svg+xml"⊃•mime ⍵).children ⋄ ((⊂⍺)≡¨{⍵.tag}¨all)#all}
      bare←["axes":$f "grid":$f "width":234 "height":129]
      {⍵.attrs.height}¨ 1↓("rect" shapes (bare,["mark":"bar"]) •plot 1 2)
"50" "100"
      {⍵.attrs.width}¨ 1↓("rect" shapes (bare,["mark":"bar" "flip":$t]) •plot 1 2)
"100" "200"
      {⍵.attrs.r}¨ "circle" shapes (bare,["mark":"point" "size":[2 3 4]]) •plot 1 $n 5
"2" "4"
      ≢ "polyline" shapes bare •plot 1 2 $n 3 4
2ₓ
      {⍵.attrs.fill}¨ 1↓("rect" shapes (bare,["mark":"cell" "palette":["black" "red"]]) •plot [0 1⋄2 4])
"#000000" "#400000" "#800000" "#ff0000"
      words←{{↑⍵.children}¨ "text" shapes ⍵}
      words ["y":["scale":"log"] "x":["axis":$f]] •plot 1 1e5
"1" "10" "100" "1000" "10000" "100,000"
      words ["y":["ticks":["low":0 "high":9]] "labels":$t] •plot ["a":0 "b":9.25]
"0" "9.25" "a" "b" "low" "high"
      words (bare,["legend":"end" "title":"T"]) •plot ["x":[1 2] "up":[1 2] "down":[2 1]]
"T" "down" "up"
      odd←"</text><script>&"
      [odd] ≡ words (bare,["title":odd]) •plot 1 2
$t
      p←(bare,["title":"p"]) •plot 1 2 ⋄ q←(bare,["title":"q"]) •plot 1 2
      words •plot [p p⋄⍬ q]
"p" "q"

⍝ A plot's settings are checked when it is drawn
      "pie" •plot 1 2
["data":[1 2] "mark":"pie"]
      •mime "pie" •plot 1 2
DOMAIN ERROR
      •mime ["colour":"red"] •plot 1 2
DOMAIN ERROR
      •mime ["color":"red"" onload=""go()"] •plot 1 2
DOMAIN ERROR
      •mime ["labels":["a"]] •plot 1 2
LENGTH ERROR
      •mime ["y":["scale":"log"]] •plot 0 1
DOMAIN ERROR
      •mime ["series":["a":["mark":"cell"]]] •plot ["a":[1] "b":[2]]
DOMAIN ERROR
      •mime •plot ["a":[1 2] "b":[3]]
LENGTH ERROR
      •mime •plot 1 ∞
DOMAIN ERROR
      •mime •plot 2 2 2⍴1
RANK ERROR
      •mime ["width":1e6] •plot 1 2
LIMIT ERROR

⍝ Pictures read back as they were written
      {p←⍵⍴(⍳256)÷255 ⋄ p≡•image •image⁻¹ p}¨(4 5⋄4 5 2⋄4 5 3⋄4 5 4⋄2 4 5 3)
$t $t $t $t $t
      ⍴•image ["fps":5] •image⁻¹ 2 4 5⍴0
[2 4 5 1]ₓ
      ⍴¨{•image "jpeg" •image⁻¹ ⍵⍴0.5}¨(4 5⋄4 5 2⋄4 5 4)
(4 5⋄4 5⋄4 5 3)ₓ
      0.02>⌈/,|0.2-(•image "jpeg" •image⁻¹ 8 8 3⍴0.2)
$t
      "p.png" •nput •image⁻¹ [0 1⋄1 0]
      ,•image "p.png"
0 1 1 0
      ⍳⍠0 •mime •image "p.png"
"text/plain" "image/png"
      •image 40↑•image⁻¹ 9 9⍴0
DOMAIN ERROR
      •image 2 2 5⍴0
RANK ERROR
      ["delay":[1 2 3]] •image 2 2 2⍴0
LENGTH ERROR
      "jpeg" •image⁻¹ 2 2 2 3⍴0
DOMAIN ERROR

⍝ A drawing's data can't end its script
      draw←•canvas "f"
      "text/html"⊃•mime ["k":$n] draw ["</script>" [1 2]]
<canvas></canvas><script>(f
)(document.currentScript.previousElementSibling.getContext("2d"),{shape:[2],data:["<\/script>",{shape:[2],data:[1.0,2.0,]},]},{["k"]:NaN,})</script>
      draw [+ -]
DOMAIN ERROR
