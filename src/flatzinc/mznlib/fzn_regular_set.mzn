include "ferz_regular.mzn";

predicate fzn_regular_set(array[int] of var int: xs, int: Q, set of int: S,
                          array[int, int] of int: d, int: q0, set of int: F) =
  ferz_regular(xs, Q, min(S), array1d(d), q0, F);

predicate fzn_regular(array[int] of var int: xs, int: Q, set of int: S,
                      array[int, int] of int: d, int: q0, set of int: F) =
  fzn_regular_set(xs, Q, S, d, q0, F);
