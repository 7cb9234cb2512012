include "fzn_global_cardinality.mzn";

predicate fzn_global_cardinality_low_up(array[int] of var int: x, array[int] of int: cover,
                                        array[int] of int: least, array[int] of int: most) =
  if exists(i in index_set(cover))(least[i] > most[i]) then false
  else
    fzn_global_cardinality(x, cover,
      [let { var least[i]..most[i]: tally } in tally | i in index_set(cover)])
  endif;
