include "ferz_branch.mzn";

predicate fzn_if_then_else_float(array[int] of var bool: condition, array[int] of float: value, var float: result) =
  result = value[ferz_branch(condition)];
