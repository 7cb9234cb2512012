include "ferz_regular.mzn";

predicate fzn_regular_set(array[int] of var int: word, int: states, set of int: symbols,
                          array[int, int] of int: next, int: start, set of int: accepting) =
  ferz_regular(word, states, min(symbols), array1d(next), start, accepting);
