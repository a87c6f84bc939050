⍝ The rules of differentiation. They are BPL themselves, so that an outer ∂ can differentiate them in turn.

_digamma←{f←•special "digamma" ⋄ f ⍵}
_circles←[{-⍵÷0○⍵};2○;{-1○⍵};{1+⊼3○⍵};{⍵÷4○⍵};6○;5○;{1-⊼7○⍵};{$n}]

⍝ For a whole ⍺, ⍺!⍵ is a polynomial, whose slope is defined where the gamma functions have poles.
_choose←{
  (⍺≥0)∧(⍺≤100)∧⍺=⌊⍺ ? k←⍳⍺ ⋄ ({×/(⍵-k)÷1+k}∂)⁝⍵ ;
  (⍺!⍵)×(_digamma ⍵+1)-_digamma 1+⍵-⍺
}

⍝ The slope of each pervasive function of one argument.
monad←[
  "+":1;"-":¯1;"≥":1;"≤":1;"⊽":2;"π":{π1};"|":{×⍵};"⊼":{2×⍵};
  "÷":{-÷⍵×⍵};"*":{*⍵};"⍟":{÷⍵};"√":{0.5÷√⍵};"!":{(!⍵)×_digamma ⍵+1}
]

⍝ The slopes of each pervasive function of two arguments, with respect to the left and to the right.
left←[
  "+":1;"-":1;"×":{⍵};"÷":{÷⍵};"⌈":{⍺≥⍵};"⌊":{⍺≤⍵};"π":{π÷⍵};
  "|":{-⌊(⍵×⍺≠0)÷⍺+⍺=0};"*":{⍵×⍺*⍵-⍵≠0};"⍟":{-(⍟⍵)÷⍺×⊼⍟⍺};"√":{-(⍺√⍵)×(⍟⍵+⍵=0)÷⊼⍺};
  "!":{(⍺!⍵)×(_digamma 1+⍵-⍺)-_digamma ⍺+1}
]
right←[
  "+":1;"-":¯1;"×":{⍺};"÷":{-⍺÷⍵×⍵};"⌈":{⍺<⍵};"⌊":{⍺>⍵};"π":{-(⍺π⍵)÷⍵};
  "|":1;"*":{(⍺*⍵)×⍟⍺+⍺=0};"⍟":{÷⍵×⍟⍺};"√":{(⍵*(÷⍺)-1)÷⍺};
  "○":{(⍺⍚_circles)⁝⍵};"!":_choose¨
]

⍝ Each of the rest gives a result with the same slopes as the function that it stands for. One that is an operator
⍝ gets the arguments held still as its operands, so whatever uses only ⍶ and ⍹ is a constant.

⍝ Coefficients, a multiplier with roots, or a table of terms.
_polynomial←{
  y←⍵ ⋄ 1≥|≡⍺ ? (0×y){⍺+y×⍵}/,⍺ ;
  1=≢,⍺ ? 2=≢⍴↑⍺ ? t←↑⍺ ⋄ +/(⊣/t)××/((1↓⍤1)t)*⍤1⊢∊y ;
  r←↑⌽,⍺ ⋄ m←↑¯2↑1,⍺ ⋄ m××/y-r
}
_inverse←{
  2>≢⍴⍹ ? ⍵÷+/⍵×⍵ ;
  =/⍴⍹ ? i←⌹⍹ ⋄ -i+.×⍵+.×i ;
  (⌹(⍉⍵)+.×⍵)+.×⍉⍵
}

monadic←[
  "⊥":{2⊥⍵};"∨":{⍵,⍤0⊢0};"∧":{(|⍵),⍤0⊢0};"⌹":_inverse;
  "determinant":{(-.×⍹)×+/,⍵×⍉⌹⍹}
]
dyadic←[
  "⌻":_polynomial;"⊥":{⍵+.×⌽×\(≢,⍵)↑1,⌽(≢,⍵)⍴⍺};"⌹":{(⌹⍵)+.×⍺};"↦":{⍺+(⍶↦⍹)-⍶};
  "~":{(~⍶∊⍹)#⍺};"∩":{(⍶∊⍹)#⍺};"∪":{⍺,(~⍹∊⍶)#⍵}
]
