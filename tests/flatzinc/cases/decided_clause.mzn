% The sums fix the implication and its conclusion to different values, late in flattening.
var 0..2: v; var bool: p; var bool: q; var 0..1: z;
constraint not (z = 1 -> (p -> (not (bool2int(q) != 1) -> not (not (bool2int(v = 2 -> q) != 0)))));
