% The sums fix the conjunction and one of its operands to different values, late in flattening.
var 0..2: u; var 0..2: v; var bool: p; var 0..1: z;
constraint p;
constraint (v = 2 /\ u > 0) + z = 2;
constraint (p -> u > 0) + p = 1;
constraint p <-> z = 1;
