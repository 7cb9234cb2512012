include "ferz_packing.mzn";

predicate fzn_bin_packing(int: capacity, array[int] of var int: bin, array[int] of int: weight) =
  if length(bin) = 0 then true
  else
    let { set of int: bins = lb_array(bin)..ub_array(bin) } in
    ferz_capacities(array1d(bins, [capacity | b in bins]), bin, weight)
  endif;
