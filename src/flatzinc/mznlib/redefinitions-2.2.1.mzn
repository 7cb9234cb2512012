predicate int_pow_fixed(var int: base, int: exponent, var int: result);
