include "count_fn.mzn";
include "fzn_global_cardinality.mzn";

predicate fzn_global_cardinality_low_up(array[int] of var int: xs, array[int] of int: cover,
                                        array[int] of int: lower_bound, array[int] of int: upper_bound) =
  if exists(i in index_set(cover))(lower_bound[i] > upper_bound[i]) then false
  else
    fzn_global_cardinality(xs, cover,
      [let { var lower_bound[i]..upper_bound[i]: tally } in tally | i in index_set(cover)])
  endif;
