% Invite the most valued guests, no two of whom have fallen out.
include "globals.mzn";
include "data/draw.mzn";
array[1..130] of var bool: comes;
constraint forall(a, b in 1..130 where a < b /\ draw(1, 130 * a + b, 1..100) <= 9)(not (comes[a] /\ comes[b]));
solve maximize sum(g in 1..130)(draw(2, g, 1..50) * comes[g]);
