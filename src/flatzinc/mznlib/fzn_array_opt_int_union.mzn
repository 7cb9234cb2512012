% Before MiniZinc 2.7.5, the standard one leaves the set free where the array has one element.
predicate fzn_array_opt_int_union(array[int] of var opt int: x, var set of int: y) =
  let { array[int] of var int: value = array1d(index_set(x), [item default 0 | item in x]) } in
  forall(i in index_set(x))(occurs(x[i]) -> value[i] in ub(y)) /\
  forall(member in ub(y))(
    member in y <-> exists(i in index_set(x) where member in dom(value[i]))(occurs(x[i]) /\ value[i] = member)
  );
