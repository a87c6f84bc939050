⍝ %% md
⍝ # Do longer bills run shallower?
⍝
⍝ Across 342 penguins they seem to. Within each species the opposite is true.

⍝ %%
all←["missing":"NA"] •csv •nget "./penguins.csv"
birds←(all.body_mass_g>0)↣#¨all
[species length depth]←birds.[["species" "bill_length_mm" "bill_depth_mm"]]

⍝ %%
mean←+/÷≢
slope←{x←⍺-mean⍺ ⋄ (+/x×⍵)÷+/x²}
length slope depth
