include "subcircuit.mzn";
var 0..3: a; var 1..2: b;
constraint subcircuit([a]);
