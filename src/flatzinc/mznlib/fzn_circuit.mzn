include "all_different.mzn";

predicate ferz_circuit(array[int] of var int: next, int: first_index);

predicate fzn_circuit(array[int] of var int: xs) =
  if length(xs) = 0 then true
  else
    forall(i in index_set(xs))(xs[i] in index_set(xs) /\ xs[i] != i) /\
    ferz_circuit(xs, min(index_set(xs)))
  endif;
