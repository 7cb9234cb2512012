% The values of optional starts. `deopt` is an error on one that is known to be absent.
% Take them before posting anything that may fix whether one occurs: see `ferz_second_value`.
function array[int] of var int: ferz_starts(array[int] of var opt int: start) =
  [if ub(bool2int(occurs(s))) > 0 then deopt(s) else 0 endif | s in start];
