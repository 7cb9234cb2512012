predicate ferz_circuit(array[int] of var int: next, int: first_index);

predicate fzn_circuit(array[int] of var int: next) =
  if length(next) = 0 then true
  else
    forall(i in index_set(next))(next[i] in index_set(next) /\ next[i] != i) /\
    ferz_circuit(next, min(index_set(next)))
  endif;
