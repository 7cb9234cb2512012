% The standard one takes at most five variables, and fails unless they are indexed from 1.
predicate fzn_table_int_reif(array[int] of var int: xs, array[int, int] of int: tuples, var bool: b) =
  b <-> exists(row in index_set_1of2(tuples))(forall(i in index_set(xs))(xs[i] = tuples[row, i]));
