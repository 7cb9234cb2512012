include "ferz_packing.mzn";

predicate fzn_bin_packing_capa(array[int] of int: capacity, array[int] of var int: bin, array[int] of int: weight) =
  ferz_capacities(capacity, bin, weight);
