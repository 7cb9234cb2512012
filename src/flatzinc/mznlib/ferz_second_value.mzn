% Before 2.8, MiniZinc finds an optional integer's value by its Boolean too. Once that is fixed, it finds none,
% and makes a second value that the solution does not show. This overload gets those calls and marks the
% second value, so that the reader can refuse a model that uses it. Later versions never call it.
predicate ferz_second_value(var int: value, set of int: domain);
function var int: deopt_internal_int(var opt int: x, bool: b) :: promise_total =
  if b then let { var dom(x): value; constraint ferz_second_value(value, dom(x)) } in value else 0 endif;
