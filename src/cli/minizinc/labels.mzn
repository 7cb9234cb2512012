% Each call reaches the FlatZinc, where ferz takes it out. `part` numbers the variables that share a type.
predicate ferz_name_int(var $$E: x, int: part, string: name);
predicate ferz_name_bool(var bool: x, int: part, string: name);
predicate ferz_name_value($$E: value, int: part, string: word);

% Given an empty array, this tells a variable from a parameter without evaluating either.
test ferz_is_var(array[int] of bool: x) = false;
test ferz_is_var(array[int] of var bool: x) = true;

