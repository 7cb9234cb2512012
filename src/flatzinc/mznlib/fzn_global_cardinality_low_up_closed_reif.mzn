include "global_cardinality_low_up.mzn";

% The standard one limits the sum of the bounds, which is wrong where the cover repeats a value.
predicate fzn_global_cardinality_low_up_closed_reif(array[int] of var int: xs, array[int] of int: cover,
                                                    array[int] of int: lower_bound,
                                                    array[int] of int: upper_bound, var bool: b) =
  b <-> forall(x in xs)(x in array2set(cover)) /\
        forall(i in index_set(cover))(sum(x in xs)(x = cover[i]) in lower_bound[i]..upper_bound[i]);
