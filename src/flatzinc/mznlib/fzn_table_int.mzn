predicate ferz_table_int(array[int] of var int: x, array[int] of int: cells);

predicate fzn_table_int(array[int] of var int: x, array[int, int] of int: rows) =
  if length(x) = 0 then card(index_set_1of2(rows)) > 0 else ferz_table_int(x, array1d(rows)) endif;
