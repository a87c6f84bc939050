⍝ Fits a cooling curve to measured temperatures, with uncertainties. Every derivative comes from ∂.

minutes←0 2 4 6 9 12 16 20 25 30 40 50
degrees←89.6 82.5 76.9 71.2 63.9 58.3 51.2 46 40.5 36.1 30.2 26.4

⍝ The parameters are a record, so gradients and results have their names.
model←{⍵.(room+excess×*-rate×minutes)}
misses←{degrees-model ⍵}
loss←{+/⊼ misses ⍵}
guess←["room":15 "excess":60 "rate":0.1]

•prefs ["prec":4]
"The slope of the loss at the first guess:"
loss∂ guess

⍝ Gauss–Newton: solve the linear problem that the Jacobian poses, until the steps stop mattering.
step←{⍵-(misses ⍵)⌹misses∂ ⍵}
fit←step⍣{1e¯9>⌈/|⍺-⍵} guess

⍝ The inverse of half the loss's second derivative, times the variance of the misses, is the covariance.
variance←(loss fit)÷(≢minutes)-≢fit
errors←√variance×0 0⍉:⌹0.5×loss∂∂(fit)
"The fit, with standard errors:"
["value" "error"]:⍠1⊢fit,⍪errors

"⇄ finds the same parameters:"
["solve":$t] misses⇄ guess

"Minutes until it reaches 60 degrees:"
["solve":$t] {t←⍵ ⋄ fit.(room+excess×*-rate×t)-60}⇄ 0
