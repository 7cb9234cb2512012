include "tree.mzn";

predicate fzn_steiner_reif(int: N, int: E, array[int] of int: from, array[int] of int: to, array[int] of int: w,
  array[int] of var bool: ns, array[int] of var bool: es, var int: K, var bool: b) =
  % Any node of the tree would do as its root. A free choice could not be negated, so it is the first.
  let { var int: r = min([N] ++ [N - (N - n) * ns[n] | n in 1..N]) } in
  b <-> (tree(N, E, from, to, r, ns, es) /\ K = sum(e in 1..E)(es[e] * w[e]));
