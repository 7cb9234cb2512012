% Each call reaches the FlatZinc, where ferz takes it out. `part` numbers the values that share a type.
% Every other name that ferz adds has a space in it, so that it is none of the model's.
predicate ferz_name_int(var $$E: x, int: part, string: name);
predicate ferz_name_bool(var bool: x, int: part, string: name);
predicate ferz_name_float(var float: x, int: part, string: name);
predicate ferz_name_value($$E: value, int: part, string: word);
% `lists` is a name and then lines of words, each after a tab: each dimension's indices, or a set's members.
predicate ferz_name_array(int: unused, int: part, string: lists);
predicate ferz_name_set(int: unused, int: part, string: lists);
% `assignment` is a parameter's name, and on the next line its value in JSON.
predicate ferz_name_parameter(int: unused, int: part, string: assignment);

% Given an empty array, this tells a variable from a parameter without evaluating either.
test 'ferz is var'(array[int] of bool: x) = false;
test 'ferz is var'(array[int] of var bool: x) = true;

