var 1..6: load; var 0..99: price; var bool: p; var bool: q;
array[1..2] of int: rate = [30, 20];
constraint price <= rate[1 + (q /\ (p -> load >= 4))] /\ price >= 25;
