% Each call reaches the FlatZinc, where ferz takes it out. `part` numbers the variables that share a type.
predicate ferz_name_int(var $$E: x, int: part, string: name);
predicate ferz_name_bool(var bool: x, int: part, string: name);
predicate ferz_name_value($$E: value, int: part, string: word);
% `lists` is a name and then lines of words, each after a tab: each dimension's indices, or a set's members.
predicate ferz_name_array(int: unused, int: part, string: lists);
predicate ferz_name_set(int: unused, int: part, string: lists);

% Given an empty array, this tells a variable from a parameter without evaluating either.
test ferz_is_var(array[int] of bool: x) = false;
test ferz_is_var(array[int] of var bool: x) = true;

