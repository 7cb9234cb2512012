% Accept the best bids, each for a few of 60 goods.
include "globals.mzn";
include "data/draw.mzn";
array[1..400] of set of int: goods = [{draw(1, 9 * b + k, 1..60) | k in 1..draw(2, b, 2..6)} | b in 1..400];
array[1..400] of var bool: wins;
constraint forall(g in 1..60)(sum(b in 1..400 where g in goods[b])(wins[b]) <= 1);
solve maximize sum(b in 1..400)((100 * card(goods[b]) + draw(3, b, 0..150)) * wins[b]);
