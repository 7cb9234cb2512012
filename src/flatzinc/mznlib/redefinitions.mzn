% Set variables become Booleans.
include "nosets.mzn";

% Some versions declare only the form without a start.
annotation relax_and_reconstruct(array[int] of var int: x, int: p, array[int] of int: y);

% MiniZinc before 2.8.4 half-reifies in the wrong context, so this library has no `_imp` predicate.
% It also half-reifies clauses unasked, which is wrong in an index: `a[1 + (p -> q)]`.
% Passing the Boolean on in a body has it reified in full, and the reader restores the clauses among
% its operands. The constraint has a name of its own, since the optimiser can leave a plain `bool2int`
% with an undeclared variable.
predicate ferz_bool2int(var bool: x, var int: i);
function var int: bool2int(var bool: x) :: promise_total =
  if is_fixed(x) then bool2int(fix(x))
  else let { var 0..1: i :: is_defined_var; constraint ferz_bool2int(x, i) :: defines_var(i) } in i
  endif;

% Before 2.7, MiniZinc's optimiser drops a connective that its operands decide, even one that is fixed to
% the other value, and so a model without solutions gains some. Under these names it leaves them alone.
% This applies to every version, since a library cannot give a predicate a body for only some.
predicate array_bool_and_reif(array[int] of var bool: xs, var bool: b);
predicate array_bool_or_reif(array[int] of var bool: xs, var bool: b);
predicate array_bool_and(array[int] of var bool: xs, var bool: b) = array_bool_and_reif(xs, b);
predicate array_bool_or(array[int] of var bool: xs, var bool: b) = array_bool_or_reif(xs, b);

predicate array_bool_xor_reif(array[int] of var bool: xs, var bool: b);

include "ferz_second_value.mzn";
