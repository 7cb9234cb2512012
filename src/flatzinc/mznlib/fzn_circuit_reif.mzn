predicate ferz_circuit_reif(array[int] of var int: next, int: first_index, var bool: b);

predicate fzn_circuit_reif(array[int] of var int: xs, var bool: b) =
  if length(xs) = 0 then b else ferz_circuit_reif(xs, min(index_set(xs)), b) endif;
