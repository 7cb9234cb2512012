% Vehicles of one capacity serve each customer within a window. Place 0 is the depot.
% One circuit passes the customers, and a copy of the depot for each vehicle.
include "circuit.mzn";
int: customers;
int: vehicles;
int: capacity;
int: service;
set of int: Place = 0..customers;
array[Place, Place] of int: distance;
array[Place] of int: demand;
array[Place] of int: earliest;
array[Place] of int: latest;

set of int: Stop = 1..customers + vehicles;
array[Stop] of Place: place = [if stop <= customers then stop else 0 endif | stop in Stop];
array[Stop] of var Stop: next;
array[Stop] of var 0..capacity: load;
array[Stop] of var 0..latest[0]: time;
array[Stop] of var int: leg = [[distance[place[stop], place[to]] | to in Stop][next[stop]] | stop in Stop];

constraint circuit(next);
% At a copy of the depot, `load` and `time` are those of the vehicle that comes back to it.
constraint forall(stop in Stop)(
  load[next[stop]] = if stop <= customers then load[stop] + demand[stop] else 0 endif);
constraint latest[0] > 0 -> forall(stop in Stop)(
  time[stop] in earliest[place[stop]]..latest[place[stop]] /\
  time[next[stop]] >= if stop <= customers then time[stop] + service else 0 endif + leg[stop]);

solve minimize sum(leg);
