include "alldifferent.mzn";

predicate ferz_subcircuit_reif(array[int] of var int: next, int: first_index, var bool: b);

predicate fzn_subcircuit_reif(array[int] of var int: xs, var bool: b) =
  if length(xs) = 0 then b else ferz_subcircuit_reif(xs, min(index_set(xs)), b) endif;
