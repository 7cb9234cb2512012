predicate ferz_table_bool(array[int] of var bool: x, array[int] of bool: cells);

predicate fzn_table_bool(array[int] of var bool: xs, array[int, int] of bool: tuples) =
  if length(xs) = 0 then card(index_set_1of2(tuples)) > 0 else ferz_table_bool(xs, array1d(tuples)) endif;
