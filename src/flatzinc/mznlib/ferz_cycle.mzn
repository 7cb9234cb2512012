% `b` says whether `next` stays within its indices, and first leads back to `start` after `steps` steps.
% The walk follows a clamped copy, so that it exists whatever `next` holds.
predicate ferz_cycle(array[int] of var int: next, var int: start, var int: steps, var bool: b) =
  let {
    set of int: nodes = index_set(next);
    array[nodes] of var nodes: clamped =
      array1d(nodes, [max(min(nodes), min(max(nodes), node)) | node in next]);
    array[0..card(nodes)] of var nodes: walk;
  } in
    walk[0] = start /\
    forall(k in 1..card(nodes))(walk[k] = clamped[walk[k - 1]]) /\
    (b <-> forall(node in next)(node in nodes) /\
           forall(k in 1..card(nodes))(
             (k < steps -> walk[k] != start) /\ (k = steps -> walk[k] = start)
           ));
