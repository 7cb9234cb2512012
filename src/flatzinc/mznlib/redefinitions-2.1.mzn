% A single value is an equation, so that a choice among listed floats is no continuous decision.
predicate float_in(var float: x, float: least, float: most) =
  if least = most then x = least else least <= x /\ x <= most endif;

predicate float_dom(var float: x, array[int] of float: ends) =
  exists(range in 1..length(ends) div 2)(float_in(x, ends[2 * range - 1], ends[2 * range]));
