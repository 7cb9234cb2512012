var 1..6: load; var bool: peak; var set of 1..2: open; var 25..30: price;
array[1..2] of int: rate = [30, 20];
constraint price <= rate[1 + (peak -> load >= 4)] /\ price <= rate[1 + (load in open)];
