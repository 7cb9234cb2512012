% The first condition that holds; the last always does. A float is then looked up, and so has one definition.
function var int: ferz_branch(array[int] of var bool: condition) :: promise_total =
  let { int: first = min(index_set(condition)) } in
  first + sum(last in first..max(index_set(condition)) - 1)(not exists(at in first..last)(condition[at]));
