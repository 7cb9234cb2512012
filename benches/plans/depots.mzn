% Open depots of limited room, and serve each shop from one.
include "globals.mzn";
include "data/draw.mzn";
array[1..14] of var bool: open;
array[1..50] of var 1..14: depot;
constraint forall(s in 1..50)(open[depot[s]]);
constraint forall(d in 1..14)(sum(s in 1..50)(draw(1, s, 5..35) * (depot[s] = d)) <= draw(2, d, 150..260));
solve minimize sum(d in 1..14)(draw(3, d, 900..1600) * open[d])
  + sum(s in 1..50)([distance(s, 100 + d) | d in 1..14][depot[s]]);
