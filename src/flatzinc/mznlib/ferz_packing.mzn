% Positions and sizes go box by box, and within a box, axis by axis.
predicate ferz_diffn(array[int] of var int: position, array[int] of var int: size, int: axes, bool: strict);

predicate ferz_rectangles(array[int] of var int: x, array[int] of var int: y,
                          array[int] of var int: dx, array[int] of var int: dy, bool: strict) =
  ferz_diffn([if axis = 1 then x[i] else y[i] endif | i in index_set(x), axis in 1..2],
             [if axis = 1 then dx[i] else dy[i] endif | i in index_set(x), axis in 1..2], 2, strict);

predicate ferz_boxes(array[int, int] of var int: position, array[int, int] of var int: size, bool: strict) =
  if card(index_set_1of2(position)) < 2 then true
  elseif card(index_set_2of2(position)) = 0 then false
  else ferz_diffn(array1d(position), array1d(size), card(index_set_2of2(position)), strict)
  endif;

predicate ferz_bin_packing(array[int] of var int: load, array[int] of var int: bin, array[int] of int: weight,
                           int: first_bin);

predicate ferz_loads(array[int] of var int: load, array[int] of var int: bin, array[int] of int: weight) =
  if length(load) = 0 then length(bin) = 0
  else
    forall(b in bin)(b in index_set(load)) /\
    ferz_bin_packing(array1d(load), array1d(bin), array1d(weight), min(index_set(load)))
  endif;

predicate ferz_capacities(array[int] of int: capacity, array[int] of var int: bin, array[int] of int: weight) =
  let { array[index_set(capacity)] of var 0..sum(weight): load :: var_is_introduced } in
  forall(b in index_set(capacity))(load[b] <= capacity[b]) /\ ferz_loads(load, bin, weight);
