% The standard one for long horizons takes the demand of a task that has no duration.
predicate fzn_cumulative_task_reif(array[int] of var int: s, array[int] of var int: d,
                                   array[int] of var int: r, var int: b, var bool: bb) =
  bb <-> b >= 0 /\ forall(time in s)(ferz_load(s, d, r, time) <= b);

predicate fzn_cumulative_time_reif(array[int] of var int: s, array[int] of var int: d,
                                   array[int] of var int: r, var int: b, var bool: bb) =
  bb <-> b >= 0 /\ forall(time in lb_array(s)..ub_array(s))(ferz_load(s, d, r, time) <= b);

% The load is greatest where some task starts. Looking at every such time propagates better, if they are few.
predicate fzn_cumulative_reif(array[int] of var int: start, array[int] of var int: duration,
                              array[int] of var int: resource, var int: capacity, var bool: bb) =
  if forall(s in start)(has_bounds(s)) /\ ub_array(start) - lb_array(start) <= 5000
  then fzn_cumulative_time_reif(start, duration, resource, capacity, bb)
  else fzn_cumulative_task_reif(start, duration, resource, capacity, bb)
  endif;

function var int: ferz_load(array[int] of var int: start, array[int] of var int: duration,
                            array[int] of var int: resource, var int: time) =
  sum(i in index_set(start) where ub(resource[i]) > 0)(
    (start[i] <= time /\ time < start[i] + duration[i]) * resource[i]
  );
