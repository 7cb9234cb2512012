include "fzn_disjunctive.mzn";

% The propagator leaves tasks of no duration free, so those that may have none are kept apart here.
predicate fzn_disjunctive_strict(array[int] of var int: start, array[int] of var int: duration) =
  fzn_disjunctive(start, duration) /\
  forall(i, j in index_set(start) where i < j /\ min(lb(duration[i]), lb(duration[j])) <= 0)(
    start[i] + duration[i] <= start[j] \/ start[j] + duration[j] <= start[i]
  );
