% Renamed like the connectives in redefinitions.mzn.
predicate bool_clause_reif(array[int] of var bool: xs, array[int] of var bool: ys, var bool: b) =
  array_bool_or_reif(xs ++ [not y | y in ys], b);

predicate array_int_minimum(var int: result, array[int] of var int: x);
predicate array_int_maximum(var int: result, array[int] of var int: x);

predicate array_float_minimum(var float: result, array[int] of var float: x);
predicate array_float_maximum(var float: result, array[int] of var float: x);
