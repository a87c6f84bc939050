⍝ Special functions
      [gammaln digamma erfc erfinv]←•special "gammaln" "digamma" "erfc" "erfinv"
      [polygamma beta gammainc betainc]←•special "polygamma" "beta" "gammainc" "betainc"
      gammaln 0.5 10 ¯0.5
0.5723649429 12.80182748 1.265512123
      digamma 1 ¯0.5 0
¯0.5772156649 0.03648997398 $n
      erfc ["a":10 "b":[0 ∞]]
["a":2.088487584ₑ¯45 "b":[1 0]]
      erfinv 0.5 1 2
0.4769362762 ∞ $n
      0 1 2 1.5 polygamma 1
¯0.5772156649 1.644934067 ¯2.404113806 $n
      3 polygamma ¯0.25
1555.763313
      2 500 ¯0.5 beta 3 500 2
0.08333333333 1.479901599ₑ¯302 ¯4
      2 gammainc 0 1 ∞ ¯1
0 0.2642411177 1 $n
      [2 3] betainc 0 0.5 1 2
0 0.6875 1 $n
      gammaln 3ₛ
0.6931472ₛ
      gammaln 1j1
DOMAIN ERROR
      1 gammaln 1
SYNTAX ERROR
      beta 1
SYNTAX ERROR
      [1 2 3] betainc 0.5
LENGTH ERROR

⍝ The slope of each special function agrees with its differences
      agrees←{1e¯7>⌈/|((+/∘⍶)∂ ⍵)-((⍶ ⍵+1e¯6)-(⍶ ⍵-1e¯6))÷2e¯6}
      [gammaln digamma erf erfc erfinv]←•special "gammaln" "digamma" "erf" "erfc" "erfinv"
      [polygamma beta gammainc betainc]←•special "polygamma" "beta" "gammainc" "betainc"
      x←0.6 0.8
      [gammaln agrees x;digamma agrees x;erf agrees x;erfc agrees x;erfinv agrees x]
$t $t $t $t $t
      [{1 polygamma ⍵} agrees x;{2 3 beta ⍵} agrees x;{⍵ beta 2} agrees x]
$t $t $t
      [{1 2.5 gammainc ⍵} agrees x;{[2 3] betainc ⍵} agrees x]
$t $t
      gammaln∂∂ 1
1.644934067
      {+/∊(erf [⍵ [⍵ 0]])}∂ 0
2.256758334
      {⍵ gammainc 1}∂ 2
UNSUPPORTED ERROR

⍝ Distributions at their edges
      n←•distribution "normal"
      [n.cdf ¯∞ ∞ $n;n.density ∞;n.quantile 0 1]
[[0 1 $n] 0 [¯∞ ∞]]
      cdf←n.cdf
      cdf⁻¹ 0.975
1.959963985
      n.quantile 2
DOMAIN ERROR
      p←3 •distribution "poisson"
      [p.density 1.5 ¯1;p.quantile 0 0.5 1]
(0 0⋄0ₓ 3ₓ ∞)
      p.quantile p.cdf ⍳8
[0 1 2 3 4 5 6 7]ₓ
      sure←5 1 •distribution "binomial"
      sure.quantile 0 0.5 1
[5 5 5]ₓ
      •distribution "gamma"
DOMAIN ERROR
      1 1 •distribution "uniform"
DOMAIN ERROR
      2.5 0.5 •distribution "binomial"
DOMAIN ERROR
      1e30 •distribution "poisson"
LIMIT ERROR

⍝ Large parameters and far tails keep their digits, as SciPy gives them
      •prefs ["prec":7]
      coins←1e7 0.5 •distribution "binomial"
      [coins.cdf 5000004;coins.quantile 0.501]
0.5011354 5000004ₓ
      t←1e7 •distribution "student"
      t.quantile 0.9
1.281552
      chi←1 •distribution "chisquared"
      chi.quantile 1e¯8
1.570796ₑ¯16
      steep←300 100 •distribution "weibull"
      steep.quantile 1e¯8
94.04449

⍝ Samples follow their distribution
      g←•rand 1
      fits←{d←⍺ •distribution ⍵ ⋄ x←d.quantile 0.3 ⋄ 0.03>|(d.cdf x)-(+/x≥(g d.sample 4000))÷4000}
      [[1 2]] fits¨ "normal" "uniform" "cauchy" "laplace" "logistic" "lognormal"
$t $t $t $t $t $t
      [[2 3]] fits¨ "beta" "gamma" "inversegamma" "fisher" "weibull"
$t $t $t $t $t
      90 0.4 fits "binomial"
$t
      0.2 4 70 3 3 3 fits¨ "bernoulli" "poisson" "poisson" "exponential" "chisquared" "student"
$t $t $t $t $t $t

⍝ Generators
      n←•distribution "normal"
      g←•rand 5 ⋄ h←•rand 5 ⋄ copy←g
      (g n.sample 3)≡(h n.sample 3)
$t
      (copy.roll 9⍴1000)≡(h.roll 9⍴1000)
$t
      (g.roll 9⍴1000)≡(h.roll 9⍴1000)
$t
      1 n.sample 3
DOMAIN ERROR
      •rand ¯1
DOMAIN ERROR
      •rand 1 2
LENGTH ERROR

⍝ Factors multiply back
      near←{1e¯10>⌈/,|⍺-⍵}
      back←{⍵ near ⍺ •decompose⁻¹ ⍺ •decompose ⍵}
      wide←[3 1 4⋄1 5 9] ⋄ turn←[0 ¯1⋄1 0] ⋄ hermitian←[2 0j1⋄0j¯1 3]
      "svd" "qr" back⊗ [wide (⍉wide) turn hermitian]
$t $t $t $t
$t $t $t $t
      "eigen" "lu" back⊗ [turn hermitian [1 2⋄2 4] [0 0⋄0 0] [0 1 2⋄0 3 4⋄0 5 7]]
$t $t $t $t $t
$t $t $t $t $t
      "cholesky" back hermitian
$t
      (["kind":"qr" "complete":$t] back ⍉wide)
$t
      ("eigen" •decompose turn).values
0ⱼ1 0ⱼ¯1
      ["kind":"eigen" "vectors":$f] •decompose hermitian
["values":[1.381966011 3.618033989]]
      ("svd" •decompose [3 0⋄0 4]ₛ).s
[4 3]ₛ
      low←(1○⍳40)×⊗(2○⍳30)
      ["kind":"svd" "rank":1] back low
$t
      "cholesky" •decompose [4 1⋄2 4]
DOMAIN ERROR
      "eigen" •decompose⁻¹ "eigen" •decompose [1 1⋄0 1]
DOMAIN ERROR
      "svd" •decompose [1 $n⋄0 1]
DOMAIN ERROR
      "lu" •decompose wide
LENGTH ERROR
      ["kind":"qr" "rank":1] •decompose wide
DOMAIN ERROR
      "qr" •decompose⁻¹ ["q":wide "r":wide]
LENGTH ERROR
      "lu" •decompose⁻¹ ["l":turn "u":turn "p":[1 1]]
DOMAIN ERROR
