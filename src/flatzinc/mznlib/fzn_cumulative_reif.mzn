include "fzn_cumulative.mzn";

% While it holds it is a resource, and otherwise one with room for all, and a task at whose start the load is too high.
% That task is a choice, which a listing must search, so a few tasks are compared in pairs instead.
% The standard one for long horizons takes the demand of a task that has no duration.
predicate fzn_cumulative_reif(array[int] of var int: start, array[int] of var int: duration,
                              array[int] of var int: resource, var int: capacity, var bool: bb) =
  if length(start) > 12 /\ forall(x in array1d(resource) ++ [capacity])(has_bounds(x)) then
    let {
      int: plenty = sum(r in resource)(ub(r));
      var 0..max(plenty, ub(capacity)): room :: var_is_introduced;
      var index_set(start): task :: var_is_introduced;
    } in
    fzn_cumulative(start, duration, resource, room) /\
    (bb -> room = capacity /\ task = min(index_set(start))) /\
    (bb \/ room = plenty /\ ferz_load(start, duration, resource, start[task]) > capacity)
  else
    bb <-> capacity >= 0 /\ forall(time in start)(ferz_load(start, duration, resource, time) <= capacity)
  endif;

predicate fzn_cumulative_task_reif(array[int] of var int: s, array[int] of var int: d,
                                   array[int] of var int: r, var int: b, var bool: bb) =
  fzn_cumulative_reif(s, d, r, b, bb);

predicate fzn_cumulative_time_reif(array[int] of var int: s, array[int] of var int: d,
                                   array[int] of var int: r, var int: b, var bool: bb) =
  fzn_cumulative_reif(s, d, r, b, bb);

function var int: ferz_load(array[int] of var int: start, array[int] of var int: duration,
                            array[int] of var int: resource, var int: time) =
  sum(i in index_set(start) where ub(resource[i]) > 0)(
    (start[i] <= time /\ time < start[i] + duration[i]) * resource[i]
  );
