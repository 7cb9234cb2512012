% Each call reaches the FlatZinc, where ferz takes it out.
predicate ferz_rule_guard(var int: guard, string: name);
predicate ferz_rule_apart(var int: unused, string: name);

% The rule with this name must hold if this is 1.
function var int: 'ferz guard'(string: name) :: promise_total =
  let { var 0..1: guard; constraint ferz_rule_guard(guard, name) } in guard;

% Says that the rule with this name has a part that is to be flattened by itself.
function var int: 'ferz apart'(string: name) :: promise_total =
  let { var 0..1: any_value; constraint ferz_rule_apart(any_value, name) } in any_value;

test 'ferz is true'(var bool: x) = if is_fixed(x) then fix(x) else false endif;
