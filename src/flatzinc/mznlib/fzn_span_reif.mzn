% The standard one is false where every task is absent.
predicate fzn_span_reif(var opt int: span_start, var int: span_duration,
                        array[int] of var opt int: start, array[int] of var int: duration, var bool: b) =
  let {
    var int: first = span_start default 0;
    array[int] of var int: at = array1d(index_set(start), [s default 0 | s in start]);
  } in
    b <-> if occurs(span_start) then
      forall(i in index_set(start))(
        occurs(start[i]) -> first <= at[i] /\ at[i] + duration[i] <= first + span_duration
      ) /\
      exists(i in index_set(start))(occurs(start[i]) /\ at[i] = first) /\
      exists(i in index_set(start))(occurs(start[i]) /\ at[i] + duration[i] = first + span_duration)
    else
      span_duration = 0 /\ forall(s in start)(absent(s))
    endif;
