% Make products in batches, each with a set-up, and store what is early.
include "globals.mzn";
include "data/draw.mzn";
array[1..7, 1..12] of var 0..900: made;
array[1..7, 0..12] of var 0..2000: stock;
array[1..7, 1..12] of var 0..1: runs;
constraint forall(p in 1..7)(stock[p, 0] = 0);
constraint forall(p in 1..7, w in 1..12)(
  stock[p, w - 1] + made[p, w] = draw(1, 12 * p + w, 30..130) + stock[p, w] /\ made[p, w] <= 100000 * runs[p, w]);
constraint forall(w in 1..12)(sum(p in 1..7)(made[p, w] + draw(2, p, 10..40) * runs[p, w]) <= 900);
solve minimize sum(p in 1..7, w in 1..12)(draw(3, p, 300..900) * runs[p, w] + draw(4, p, 1..4) * stock[p, w]);
