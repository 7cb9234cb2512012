% Shifts for eight days. A shift falls only to 1 or from 4, and at most two days repeat the one before.
include "globals.mzn";
array[1..8] of var 1..4: shift;
constraint all_different(shift[1..3]);
constraint forall(d in 2..8)(shift[d - 1] <= shift[d] \/ shift[d] = 1 \/ shift[d - 1] = 4);
constraint sum(d in 2..8)(shift[d - 1] = shift[d]) <= 2;
