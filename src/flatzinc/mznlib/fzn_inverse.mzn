% Each array comes with its first index.
predicate ferz_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: g) =
  if length(f) = 0 \/ length(g) = 0 then length(f) = length(g)
  else
    forall(x in f)(x in index_set(g)) /\ forall(x in g)(x in index_set(f)) /\
    ferz_inverse(f, min(index_set(f)), g, min(index_set(g)))
  endif;
