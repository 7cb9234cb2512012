predicate fzn_cumulative(array[int] of var int: start, array[int] of var int: duration,
                         array[int] of var int: demand, var int: capacity);

% The standard file's two decompositions, which a model may call by name.
predicate fzn_cumulative_time(array[int] of var int: s, array[int] of var int: d,
                              array[int] of var int: r, var int: b) = fzn_cumulative(s, d, r, b);
predicate fzn_cumulative_task(array[int] of var int: s, array[int] of var int: d,
                              array[int] of var int: r, var int: b) = fzn_cumulative(s, d, r, b);
