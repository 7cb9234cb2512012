include "ferz_regular.mzn";

predicate fzn_regular(array[int] of var int: word, int: states, int: symbols,
                      array[int, int] of int: next, int: start, set of int: accepting) =
  ferz_regular(word, states, 1, array1d(next), start, accepting);
