% Choose projects within five budgets.
include "globals.mzn";
include "data/draw.mzn";
array[1..5, 1..60] of int: need = array2d(1..5, 1..60, [draw(1, i, 1..100) | i in 1..300]);
array[1..60] of var 0..1: chosen;
constraint forall(b in 1..5)(sum(p in 1..60)(need[b, p] * chosen[p]) <= sum(need[b, ..]) div 3);
solve maximize sum(p in 1..60)((sum(need[.., p]) div 5 + draw(2, p, 1..50)) * chosen[p]);
