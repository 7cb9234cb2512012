% `next` has a row for each state, and a column for each symbol from `first_symbol` on.
predicate ferz_regular(array[int] of var int: word, int: states, int: first_symbol,
                       array[int] of int: next, int: start, set of int: accepting);
