include "alldifferent.mzn";
include "ferz_cycle.mzn";

% The cycle through the first node that moves must hold every node that does.
predicate fzn_subcircuit_reif(array[int] of var int: xs, var bool: b) =
  if length(xs) = 0 then b
  else
    let {
      int: last = max(index_set(xs));
      var int: first = min(i in index_set(xs))(last + (i - last) * (xs[i] != i));
    } in ferz_cycle(xs, first, sum(i in index_set(xs))(xs[i] != i), b)
  endif;
