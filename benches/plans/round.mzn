% A round trip that may pass towns by, at a price.
include "globals.mzn";
include "data/draw.mzn";
array[1..50] of var 1..50: next;
constraint subcircuit(next) /\ next[1] != 1;
solve minimize sum(a in 1..50)([if a = b then draw(1, a, 50..260) else distance(a, b) endif | b in 1..50][next[a]]);
