% Data that looks random, and is the same everywhere.
function int: mix(int: n) = (31 * n * n + 17 * n + 11) mod 1000003;

% The number at a position of a stream.
function int: draw(int: stream, int: position, set of int: range) =
  min(range) + mix(mix(7919 * stream + position)) mod card(range);

% The distance between two of some points in a square.
function int: distance(int: a, int: b) =
  round(sqrt(sum(axis in 91..92)(pow(draw(axis, a, 0..1000) - draw(axis, b, 0..1000), 2))));
