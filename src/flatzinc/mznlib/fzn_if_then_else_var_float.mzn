include "ferz_branch.mzn";

predicate fzn_if_then_else_var_float(array[int] of var bool: condition, array[int] of var float: value, var float: result) =
  result = value[ferz_branch(condition)];
