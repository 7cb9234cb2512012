include "ferz_regular.mzn";

predicate fzn_regular(array[int] of var int: xs, int: Q, int: S,
                      array[int, int] of int: d, int: q0, set of int: F) =
  ferz_regular(xs, Q, 1, array1d(d), q0, F);
