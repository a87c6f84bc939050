⍝ The rules of differentiation. They are BPL themselves, so that an outer ∂ can differentiate them in turn.

[_gammaln _digamma _polygamma]←•special "gammaln" "digamma" "polygamma"
_circles←[{-⍵÷0○⍵};2○;{-1○⍵};{1+⊼3○⍵};{⍵÷4○⍵};6○;5○;{1-⊼7○⍵};{$n}]

⍝ The logarithm of a power's base. It is 0 where the base isn't positive, so that the exponent has no slope there.
_log←{⍟(⍵⌈0)+⍵≤0}

⍝ The slope of 1÷!⍵, which is finite at the poles of ! too.
_flat←{(⍵<0)∧⍵=⌊⍵ ? (!¯1-⍵)×2○π⍵+1 ; -(_digamma ⍵+1)÷!⍵}

⍝ For a whole ⍺, ⍺!⍵ is a polynomial, whose slope is defined where the gamma functions have poles.
_choose←{
  (⍺≥0)∧(⍺≤1000)∧⍺=⌊⍺ ? k←⍳⌊⍺ ⋄ f←{×/(⍵-k)÷1+k}∂ ⋄ f ⍵ ;
  (⍺>⍵)∧(⍺-⍵)=⌊⍺-⍵ ? (!⍵)×(_flat ⍵-⍺)÷!⍺ ;
  (⍺!⍵)×(_digamma ⍵+1)-_digamma 1+⍵-⍺
}
_chosen←{
  ∨/([⍺ ⍵]<0)∧[⍺ ⍵]=⌊[⍺ ⍵] ? $n ;
  (⍺>⍵)∧(⍺-⍵)=⌊⍺-⍵ ? -(!⍵)×(_flat ⍵-⍺)÷!⍺ ;
  (⍺!⍵)×(_digamma 1+⍵-⍺)-_digamma ⍺+1
}

⍝ The slope of each pervasive function of one argument. A slope that is an operator has the function's result as ⍶.
monad←[
  "+":1;"-":¯1;"≥":1;"≤":1;"⊽":2;"π":{π1+0×⍵=0};"|":{×⍵};"⊼":{2×⍵};
  "÷":{-⊼⍶};"*":{⍶};"⍟":{÷⍵};"√":{0.5÷⍶};"!":{⍶×_digamma ⍵+1};
  "gammaln":{_digamma ⍵};"digamma":{1 _polygamma ⍵};
  "erf":{(*-⊼⍵)×2÷√π1};"erfc":{(*-⊼⍵)×¯2÷√π1};"erfinv":{(*⊼⍶)×0.5×√π1}
]

⍝ The slopes of each pervasive function of two arguments, with respect to the left and to the right.
left←[
  "+":1;"-":1;"×":{⍵};"÷":{÷⍵};"⌈":{⍺≥⍵};"⌊":{⍺≤⍵};"π":{π÷⍵};
  "|":{-⌊(⍵×⍺≠0)÷⍺+⍺=0};"*":{⍵×⍺*⍵-⍵≠0};"⍟":{-⍶÷⍺×⍟⍺};"√":{-⍶×(_log|⍵)÷⊼⍺};
  "!":_chosen¨;"beta":{⍶×(_digamma ⍺)-_digamma ⍺+⍵}
]
right←[
  "+":1;"-":¯1;"×":{⍺};"÷":{-⍶÷⍵};"⌈":{⍺<⍵};"⌊":{⍺>⍵};"π":{-⍶÷⍵};
  "|":1;"*":{⍶×_log ⍺};"⍟":{÷⍵×⍟⍺};"√":{((|⍵)*(÷⍺)-1)÷⍺};
  "○":{⍺≡7 ? 1-⊼⍶ ; f←⍺⍚_circles ⋄ f ⍵+0×⍺};"!":_choose¨;
  "○⁻¹":{f←⍺⍚_circles ⋄ (1-2×(⍵<0)∧0=4|⍺)÷f(⍶)};
  "polygamma":{(⍺+1) _polygamma ⍵};"beta":{⍶×(_digamma ⍵)-_digamma ⍺+⍵};
  "gammainc":{*((⍺-1)×⍟⍵+(⍵=0)∧⍺=1)-⍵+_gammaln ⍺}
]

⍝ The slope in the right argument of each function whose left argument is a list of parameters.
parameters←[
  "betainc":{[a b]←⍺ ⋄ *((a-1)×⍟⍵+(⍵=0)∧a=1)+((b-1)×⍟1-⍵-(⍵=1)∧b=1)+(_gammaln a+b)-+/_gammaln(⍺)}
]

⍝ Each of the rest gives a result with the same slopes as the function that it stands for. One that is an operator
⍝ gets the arguments held still as its operands, so whatever uses only ⍶ and ⍹ is a constant.

⍝ Coefficients, a table of terms, or a multiplier with roots.
_coefficients←{y←⍵ ⋄ (0×y=0){⍺+y×⍵}/,⍺}
_factored←{
  y←⍵ ⋄ 1≥|≡⍺ ? ⍺ _coefficients y ;
  1=≢,⍺ ? 2=≢⍴↑⍺ ? t←↑⍺ ⋄ +/(⊣/t)××/(∊y)*⍤1(1↓⍤1)t ;
  r←↑⌽,⍺ ⋄ m←↑¯2↑1,⍺ ⋄ m××/y-r
}
_polynomial←{(1≥≢⍴⍺)∧1≥|≡⍺ ? ⍺ _coefficients ⍵ ; ⍺ _factored⍤[1 0] ⍵}
_decode←{digits←,(0×⍺=0)+⍵ ⋄ digits+.×:⌽×\(≢digits)↑1,:⌽,⍺+0×⍵=0}

⍝ The inverse of a matrix of full rank, where its product with the matrix has a trace of the smaller length.
_full←{
  i←⌹⍵ ⋄ (+/,(:i)×:⍉⍵)>(⌊/⍴⍵)-0.5 ? i ;
  "∂ can't differentiate with respect to a singular matrix" •signal "UNSUPPORTED"
}
_inverse←{
  2>≢⍴⍹ ? ⍵÷+/⍵×⍵ ;
  i←:_full ⍹ ⋄ m←:⍵ ⋄ =/⍴⍹ ? -i+.×m+.×i ;
  >/⍴⍹ ? (⌹(⍉m)+.×m)+.×⍉m ;
  (⍉m)+.×⌹m+.×⍉m
}

⍝ The real parts of the circle functions' inverses, outside their real domains too.
_arcs←[
  {√ₐ1-⊼⍵};{1○⁻¹¯1⌈⍵⌊1};{2○⁻¹¯1⌈⍵⌊1};3○⁻¹;{(×⍵)×√ₐ(⊼⍵)-1};5○⁻¹;{6○⁻¹1⌈|⍵};{0.5×⍟|(1+⍵)÷1-⍵};{0}
]

monadic←[
  "⊥":{2⊥⍵};"∨":{⍵×⊗1 0};"∧":{(|⍵)×⊗1 0};"⌹":_inverse;"⌹⁻¹":⌹;"√⁻¹":⊼;
  "-.×":{(-.×⍹)×+/,(:⍵)×⍉:_full(⍹)};
  "√ₐ":{√⍵⌈0};"⍟ₐ":{⍟|⍵};"○ₐ":{2○⍵};"○⁻¹ₐ":{0}
]
dyadic←[
  "⌻":_polynomial;"⊥":_decode⍤1;"⌹":{(⌹⍵)+.×⍺};"↦":{⍺+(⍶↦⍹)-⍶};"√⁻¹":{⍵*⍺};
  "~":{(~⍶∊⍹)#⍺};"∩":{(⍶∊⍹)#⍺};"∪":{⍺⍪(~⍹∊⍶)#⍵};
  "*ₐ":{((|⍺)*⍵)×2○π⍵×⍺<0};"√ₐ":{(⍺√|⍵)×2○π(⍵<0)÷⍺*1≠2|⍺};
  "⍟ₐ":{(((⍟|⍺)×⍟|⍵)+(π⍺<0)×π⍵<0)÷(⊼⍟|⍺)+⊼π⍺<0};
  "○ₐ":{((⍺=0)×√ₐ1-⊼⍵)+(0≠8|⍺)×(1⌈⍺⌊7)○⍵};"○⁻¹ₐ":{f←⍺⍚_arcs ⋄ f ⍵}¨
]
