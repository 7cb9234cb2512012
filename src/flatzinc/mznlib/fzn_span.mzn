include "ferz_starts.mzn";

% The first task stands for the others.
predicate ferz_span(array[int] of var int: start, array[int] of var int: duration,
                    array[int] of var bool: present);

predicate fzn_span(var opt int: span_start, var int: span_duration,
                   array[int] of var opt int: start, array[int] of var int: duration) =
  let { array[int] of var int: starts = ferz_starts([span_start]) ++ ferz_starts(start) } in
  (occurs(span_start) \/ span_duration = 0) /\
  ferz_span(starts, [span_duration] ++ [d | d in duration],
            [occurs(span_start)] ++ [occurs(s) | s in start]);
