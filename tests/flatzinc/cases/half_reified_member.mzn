var 1..6: load; var 0..99: price;
array[1..2] of int: rate = [30, 20];
constraint price <= rate[1 + (load in {2, 4, 6})] /\ price >= 25;
