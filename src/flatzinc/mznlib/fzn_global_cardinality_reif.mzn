include "count.mzn";

% The standard one limits the sum of the counts, which is wrong where the cover repeats a value.
predicate fzn_global_cardinality_reif(array[int] of var int: xs, array[int] of int: cover,
                                      array[int] of var int: count, var bool: b) =
  b <-> forall(i in index_set(cover))(count[i] = sum(x in xs)(x = cover[i]));
