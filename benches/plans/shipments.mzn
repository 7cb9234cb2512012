% Ship goods, with a fixed charge for each route that is used.
include "globals.mzn";
include "data/draw.mzn";
array[1..8, 1..14] of var 0..60: load;
array[1..14] of int: demand = [draw(1, t, 15..45) | t in 1..14];
constraint forall(s in 1..8)(sum(load[s, ..]) <= sum(demand) div 7);
constraint forall(t in 1..14)(sum(load[.., t]) = demand[t]);
solve minimize sum(s in 1..8, t in 1..14)(
  draw(2, 14 * s + t, 2..9) * load[s, t] + draw(3, 14 * s + t, 60..200) * (load[s, t] > 0));
