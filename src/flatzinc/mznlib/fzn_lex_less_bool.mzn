predicate fzn_lex_less_bool(array[int] of var bool: xs, array[int] of var bool: ys);
