% Run generators to meet each hour's demand. One that starts stays on for three hours.
include "globals.mzn";
include "data/draw.mzn";
array[1..10, 1..24] of var 0..400: power;
array[1..10, 1..24] of var bool: on;
function var bool: starts(int: g, int: h) = on[g, h] /\ not on[g, h - 1];
constraint forall(g in 1..10, h in 1..24)(
  if on[g, h] then power[g, h] in draw(1, g, 20..80)..draw(2, g, 150..400) else power[g, h] = 0 endif);
constraint forall(h in 1..24)(sum(power[.., h]) = round(1100 + 600 * sin(h / 4)) + draw(3, h, 0..90));
constraint forall(g in 1..10, h in 2..22)(starts(g, h) -> on[g, h + 1] /\ on[g, h + 2]);
solve minimize sum(g in 1..10, h in 1..24)(draw(4, g, 15..30) * power[g, h] + draw(5, g, 300..900) * on[g, h])
  + sum(g in 1..10, h in 2..24)(2 * draw(5, g, 300..900) * starts(g, h));
