include "ferz_starts.mzn";

predicate ferz_disjunctive_opt(array[int] of var int: start, array[int] of var int: duration,
                               array[int] of var bool: present);

predicate fzn_disjunctive_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  ferz_disjunctive_opt(ferz_starts(start), duration, [occurs(s) | s in start]);
