⍝ A report on the sales beside this file: a table of revenue by region and month, and a chart of it.
⍝ The chart goes to report.svg in the working directory.

sales←•csv •nget "./sales.csv"
revenue←sales.(units×price)
month←"%b" •date⁻¹ •date sales.date

⍝ For each distinct value, a row that marks the sales which have it.
marks←{(∪⍵)≡⊗⍵}
sums←(marks sales.region)+.×revenue×⍉(marks month)
table←[∪sales.region;∪month]:sums

⎕←"Revenue by region and month"
⎕←table
⎕←"Best month: ",↑⍒+⌿table

monthly←["title":"By month" "legend":"end" "y":["title":"Revenue"]] •plot table
products←(∪sales.product):(sales.product (+/⊢)⌸ revenue)
ranking←["title":"By product" "mark":"bar" "labels":$t] •plot >products
figure←["title":"Sales in 2025" "width":800 "widths":[3 2]] •plot [monthly ranking]

["path":"report.svg" "overwrite":$t] •nput "image/svg+xml"⊃•mime figure
⎕←"The chart is in report.svg"
