predicate fzn_cumulative(array[int] of var int: start, array[int] of var int: duration,
                         array[int] of var int: demand, var int: capacity);
