⍝ Reads the sales beside this file, and prints the revenue of each region, largest first.

sales←•csv •nget "./sales.csv"
revenue←sales.(units×price)

⍝ ⌸ applies a function to each group, in the order in which the groups first appear.
totals←sales.region (+/⊢)⌸ revenue
>(∪sales.region):totals
