include "ferz_cycle.mzn";

predicate fzn_circuit_reif(array[int] of var int: xs, var bool: b) =
  if length(xs) <= 1 then b = (length(xs) = 0)
  else ferz_cycle(xs, min(index_set(xs)), length(xs), b)
  endif;
