% Order jobs on one machine, so that the urgent ones start early.
include "globals.mzn";
include "data/draw.mzn";
array[1..15] of var 0..300: start;
constraint forall(j in 1..15)(start[j] >= draw(1, j, 0..40));
constraint disjunctive(start, [draw(2, j, 2..20) | j in 1..15]);
solve minimize sum(j in 1..15)(draw(3, j, 1..9) * start[j]);
