include "global_cardinality_low_up.mzn";
include "fzn_global_cardinality_low_up.mzn";

predicate fzn_global_cardinality_low_up_closed(array[int] of var int: xs, array[int] of int: cover,
                                               array[int] of int: lower_bound, array[int] of int: upper_bound) =
  forall(item in xs)(item in array2set(cover)) /\
  fzn_global_cardinality_low_up(xs, cover, lower_bound, upper_bound);
