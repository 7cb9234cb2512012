% Set variables become Booleans.
include "nosets.mzn";

% Half reification: the last argument implies the constraint.
predicate int_eq_imp(var int: x, var int: y, var bool: b);
predicate int_ne_imp(var int: x, var int: y, var bool: b);
predicate int_le_imp(var int: x, var int: y, var bool: b);
predicate int_lt_imp(var int: x, var int: y, var bool: b);
predicate int_lin_eq_imp(array[int] of int: a, array[int] of var int: x, int: c, var bool: b);
predicate int_lin_ne_imp(array[int] of int: a, array[int] of var int: x, int: c, var bool: b);
predicate int_lin_le_imp(array[int] of int: a, array[int] of var int: x, int: c, var bool: b);
predicate bool_eq_imp(var bool: x, var bool: y, var bool: b);
predicate bool_le_imp(var bool: x, var bool: y, var bool: b);
predicate bool_lt_imp(var bool: x, var bool: y, var bool: b);
predicate bool_xor_imp(var bool: x, var bool: y, var bool: b);
predicate bool_and_imp(var bool: x, var bool: y, var bool: b);
predicate bool_or_imp(var bool: x, var bool: y, var bool: b);
predicate array_bool_and_imp(array[int] of var bool: x, var bool: b);
predicate array_bool_or_imp(array[int] of var bool: x, var bool: b);
predicate bool_clause_imp(array[int] of var bool: x, array[int] of var bool: y, var bool: b);
predicate set_in_imp(var int: x, set of int: s, var bool: b);
