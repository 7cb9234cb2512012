% Set variables become Booleans.
include "nosets.mzn";

% MiniZinc before 2.8.4 half-reifies in the wrong context, so no `_imp` predicate is native.
% Without this one, a constant set would take the half reification that nosets.mzn has for variables.
predicate set_in_imp(var int: x, set of int: s, var bool: b) = set_in_reif(x, s, b);

% Before 2.7, MiniZinc's optimiser drops a connective that its operands decide, even one that is fixed to
% the other value, and so a model without solutions gains some. Under these names it leaves them alone.
% This applies to every version, since a library cannot give a predicate a body for only some.
predicate array_bool_and_reif(array[int] of var bool: xs, var bool: b);
predicate array_bool_or_reif(array[int] of var bool: xs, var bool: b);
predicate array_bool_and(array[int] of var bool: xs, var bool: b) = array_bool_and_reif(xs, b);
predicate array_bool_or(array[int] of var bool: xs, var bool: b) = array_bool_or_reif(xs, b);
