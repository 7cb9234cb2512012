include "global_cardinality.mzn";
include "fzn_global_cardinality.mzn";

predicate fzn_global_cardinality_closed(array[int] of var int: xs, array[int] of int: cover,
                                        array[int] of var int: count) =
  forall(item in xs)(item in array2set(cover)) /\ fzn_global_cardinality(xs, cover, count);
