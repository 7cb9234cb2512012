include "alldifferent.mzn";

predicate ferz_subcircuit(array[int] of var int: next, int: first_index);

predicate fzn_subcircuit(array[int] of var int: xs) =
  if length(xs) = 0 then true
  else forall(x in xs)(x in index_set(xs)) /\ ferz_subcircuit(xs, min(index_set(xs)))
  endif;
