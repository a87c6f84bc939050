⍝ Simulates an epidemic in a town of 10,000, for several rates of contact, and prints how bad each one gets.

people←1e4
recovery←0.1

⍝ Moves the susceptible, infected and recovered on by a hundredth of a day, at ⍺ contacts a day.
step←{
  [s i r]←⍵
  caught←0.01×⍺×s×i÷people
  healed←0.01×recovery×i
  [s-caught;i+caught-healed;r+healed]
}

⍝ The state at the start of each day of a year, one row a day.
year←{⊃⍵(step⍣100)⍣(⍳365)⊢[people-10;10;0]}

summary←{
  [_ infected recovered]←⍉year ⍵
  ["peak":⌊⌈/infected;"day":↑⍒infected;"total":⌊↑⌽recovered]
}

rates←0.12 0.2 0.3 0.5
(⍕¨rates):⊃summary¨rates
