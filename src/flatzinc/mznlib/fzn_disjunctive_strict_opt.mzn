include "fzn_disjunctive_opt.mzn";
include "fzn_disjunctive_strict_opt_decomp.mzn";

% The propagator leaves tasks of no duration free, so those that may have none are kept apart here.
predicate fzn_disjunctive_strict_opt(array[int] of var opt int: start, array[int] of var int: duration) =
  fzn_disjunctive_opt(start, duration) /\
  let { array[int] of var int: at = array1d(index_set(start), ferz_starts(start)) } in
  forall(i, j in index_set(start) where i < j /\ min(lb(duration[i]), lb(duration[j])) <= 0)(
    absent(start[i]) \/ absent(start[j]) \/
    at[i] + duration[i] <= at[j] \/ at[j] + duration[j] <= at[i]
  );
