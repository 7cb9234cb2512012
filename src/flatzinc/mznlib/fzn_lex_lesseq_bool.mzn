predicate fzn_lex_lesseq_bool(array[int] of var bool: xs, array[int] of var bool: ys);
