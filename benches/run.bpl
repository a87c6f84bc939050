⍝ Times some programs, and prints each one's fastest run in milliseconds. Use a release build, on an idle machine:
⍝   cargo run --release -- benches/run.bpl

⍝ Numbers from 0 up to 1 that look random, and are the same on every run.
noise←{1|(⍳⍵)×0.6180339887498949+1e¯7×⍳⍵}

x←noise 2e6
keys←⌊1000×x
m←1000 1000⍴x
rows←250000 8⍴x
text←[⌊6×x]⌷"ab cde"

⍝ One or two primitives on a large array.
kernels←[
  "sum":{+/x};
  "grade":{⍋x};
  "group means":{keys{(+/⍵)÷≢⍵}⌸x};
  "histogram":{counts←1000⍴0ₓ ⋄ counts.[keys]+←1ₓ ⋄ counts};
  "sorted rows":{<⍤1⊢rows};
  "running sums":{+⍀m};
  "shortest paths":{{⍵⌊.+⍵}300 300↑m}
]

⍝ Chains of primitives that can run as one loop.
fused←[
  "squared error":{+/(x-0.5)×x-0.25};
  "logistic":{÷1+*-x};
  "differences":{+/|(1↓x)-¯1↓x};
  "running maximum":{⌈/200↕x};
  "unit rows":{{⍵÷√+/⍵×⍵}⍤1⊢rows};
  "box filter":{{+/,⍵}⌺3 3⊢m};
  "kernel density":{+/(1500↑x){*-(⍺-⍵)²}⊗1500↑x};
  "blur":{0.25×(1⌽m)+(¯1⌽m)+(1⊖m)+¯1⊖m}
]

⍝ Loops that don't vectorise.
gcd←{⍵=0ₓ?⍺;⍵∇⍵|⍺}
ackermann←{⍺=0?⍵+1;⍵=0?(⍺-1)∇1;(⍺-1)∇⍺∇⍵-1}
primes←{
  prime←⍵⍴$t
  strike←{⍵≥≢prime?0;prime.[⍵]←$f ⋄ ⍺∇⍵+⍺}
  _←{prime.[⍵]?⍵ strike ⍵×⍵;0}¨2ₓ↓⍳⌈√⍵
  +/2↓prime
}
scalar←[
  "gcd":{+/(720720ₓ gcd¨ ⍳100000ₓ)};
  "ackermann":{3 ackermann 7};
  "sieve":{primes 1000000ₓ}
]

⍝ Small programs.
line←{+/⊼(⍵₀+⍵₁×1e5↑x)-1e5↑⌽x}
apps←[
  "word counts":{≢(≢⊢)⌸(text≠' ')⊆text};
  "gradient descent":{{⍵-1e¯6×line∂⍵}⍣5⊢0 0};
  "nearest rows":{{↑⍋+/((5000↑rows)-⍤1⊢⍵)²}⍤1⊢100↑rows};
  "page rank":{{next←1000⍴0 ⋄ next.[keys]+←[⌽keys]⌷⍵ ⋄ 0.15+next÷2400}⍣3⊢1000⍴1};
  "row softmax":{{e←*⍵-⌈/⍵ ⋄ e÷+/e}⍤1⊢m}
]

seconds←(kernels,fused,scalar,apps) •time 0
⍪0.01×⌊0.5+1e5×seconds
