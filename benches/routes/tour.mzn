% The shortest tour through the depot, which is place 0, and all customers.
include "circuit.mzn";
int: customers;
set of int: Place = 0..customers;
array[Place, Place] of int: distance;
array[Place] of var Place: next;

constraint circuit(next);

solve minimize sum(place in Place)(distance[place, next[place]]);
