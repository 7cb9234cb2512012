% MiniZinc lists an array within an array as a tuple of one field. These tell it from a real one:
% the array that the element is or holds, and what follows the element's name in that array's.
function array[$U] of any $T: 'ferz inner'(array[$U] of any $T: a) = a;
function array[$U] of any $T: 'ferz inner'(tuple(array[$U] of any $T): t) = t.1;
function string: 'ferz suffix'(array[$U] of any $T: a) = "";
function string: 'ferz suffix'(tuple(array[$U] of any $T): t) = ".1";

