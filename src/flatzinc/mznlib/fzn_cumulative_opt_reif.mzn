include "fzn_cumulative_reif.mzn";

% The standard one has the fault of fzn_cumulative_reif. An absent task is one without demand.
predicate fzn_cumulative_opt_reif(array[int] of var opt int: start, array[int] of var int: duration,
                                  array[int] of var int: resource, var int: capacity, var bool: bb) =
  fzn_cumulative_reif([s default 0 | s in start], array1d(duration),
                      [occurs(start[i]) * resource[i] | i in index_set(start)], capacity, bb);

predicate fzn_cumulative_opt_time_reif(array[int] of var opt int: s, array[int] of var int: d,
                                       array[int] of var int: r, var int: b, var bool: bb) =
  fzn_cumulative_opt_reif(s, d, r, b, bb);
predicate fzn_cumulative_opt_task_reif(array[int] of var opt int: s, array[int] of var int: d,
                                       array[int] of var int: r, var int: b, var bool: bb) =
  fzn_cumulative_opt_reif(s, d, r, b, bb);
