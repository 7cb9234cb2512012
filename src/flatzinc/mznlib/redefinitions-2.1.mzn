% A single value is an equation, so that a choice among listed floats is no continuous decision.
predicate float_in(var float: x, float: least, float: most) =
  if least = most then x = least else least <= x /\ x <= most endif;

% MiniZinc makes `x != 2.45` a gap of one float, which FlatZinc's digits cannot show.
predicate float_dom(var float: x, array[int] of float: ends) =
  exists(range in 1..length(ends) div 2)(float_in(x, ends[2 * range - 1], ends[2 * range])) /\
  forall(gap in 1..length(ends) div 2 - 1)(
    let { float: below = ends[2 * gap]; float: above = ends[2 * gap + 1] } in
    if above - below <= 1e-15 * max(abs(below), 1e-100) then float_ne(x, (below + above) / 2.0) else true endif
  );
