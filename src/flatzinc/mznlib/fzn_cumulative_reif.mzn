include "fzn_cumulative.mzn";

% While it holds it is a resource, and otherwise one with room for all, and a time at which the load is too high.
% The standard one for long horizons takes the demand of a task that has no duration.
predicate fzn_cumulative_reif(array[int] of var int: start, array[int] of var int: duration,
                              array[int] of var int: resource, var int: capacity, var bool: bb) =
  if forall(x in array1d(start) ++ array1d(resource) ++ [capacity])(has_bounds(x)) then
    let {
      int: plenty = sum(r in resource)(ub(r));
      var 0..max(plenty, ub(capacity)): room :: var_is_introduced;
      var lb_array(start)..ub_array(start): time :: var_is_introduced;
    } in
    fzn_cumulative(start, duration, resource, room) /\
    (bb -> room = capacity /\ time = lb_array(start)) /\
    (bb \/ room = plenty /\ ferz_load(start, duration, resource, time) > capacity)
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
