include "globals.mzn";
% The first two loads differ, and no three in a row are all 1.
predicate follows_rules(array[int] of var int: load) =
  table(load[1..2], [| 1, 2 | 1, 4 | 2, 1 | 2, 4 | 4, 1 | 4, 2 |]) /\
  regular(load, 3, 4, [| 2, 1, 0, 1 | 3, 1, 0, 1 | 0, 1, 0, 1 |], 1, 1..3);
