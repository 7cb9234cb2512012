array[0..1] of var 1..2: x :: add_to_output = array1d(0..1, [1, _]);
solve :: seq_search([int_search(x, input_order, indomain_min), bool_search(array1d(4..4, [true]), input_order, indomain_min)]) satisfy;
