include "ferz_starts.mzn";
include "fzn_cumulative_opt_decomp.mzn";

predicate ferz_cumulative_opt(array[int] of var int: start, array[int] of var int: duration,
                              array[int] of var int: demand, var int: capacity,
                              array[int] of var bool: present);

predicate fzn_cumulative_opt(array[int] of var opt int: start, array[int] of var int: duration,
                             array[int] of var int: resource, var int: capacity) =
  ferz_cumulative_opt(ferz_starts(start), duration, resource, capacity, [occurs(s) | s in start]);
