include "ferz_packing.mzn";

predicate fzn_diffn_nonstrict_k(array[int, int] of var int: box_posn, array[int, int] of var int: box_size) =
  ferz_boxes(box_posn, box_size, false);
