% A round trip through some towns, with a load on each leg and a late start on some.
include "globals.mzn";
include "tour-loads.mzn";
int: n;
int: most;
array[1..n] of var 1..n: next;
array[1..n] of var 1..n: previous;
array[1..n] of var {1, 2, 4}: load;
array[1..n] of var int: room :: add_to_output = [7 - load[t] | t in 1..n];
array[1..n] of var bool: late :: add_to_output = [load[t] = 4 | t in 1..n];
array[1..n] of var int: from_zero :: add_to_output = [next[t] - 1 | t in 1..n];
constraint circuit(next) /\ inverse(next, previous);
constraint forall(t in 1..n)(load[t] + load[next[t]] <= most);
constraint follows_rules(load);
