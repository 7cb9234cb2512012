include "ferz_packing.mzn";

predicate fzn_diffn_nonstrict_k(array[int, int] of var int: box_posn, array[int, int] of var int: box_size) =
  ferz_boxes(box_posn, box_size, false);

% The decomposition of the reified form calls this.
predicate fzn_diffn_nonstrict_nonoverlap_k(array[int] of var int: x1, array[int] of var int: w1, array[int] of var int: x2, array[int] of var int: w2) =
  not forall(axis in index_set(x1))(
    w1[axis] != 0 /\ w2[axis] != 0 /\ x1[axis] + w1[axis] > x2[axis] /\ x2[axis] + w2[axis] > x1[axis]
  );
