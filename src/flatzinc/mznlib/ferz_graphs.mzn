% The graph constraints. Under a condition, MiniZinc calls the `_reif` form of each `ferz_` predicate by itself.
include "subgraph.mzn";

function int: ferz_first(array[int] of var bool: ns) = if length(ns) = 0 then 1 else min(index_set(ns)) endif;

predicate ferz_connected(array[int] of int: from, array[int] of int: to, int: first_index, bool: is_directed,
  array[int] of var bool: ns, array[int] of var bool: es);
predicate ferz_connected_reif(array[int] of int: from, array[int] of int: to, int: first_index, bool: is_directed,
  array[int] of var bool: ns, array[int] of var bool: es, var bool: b);
predicate fzn_connected(array[int] of int: from, array[int] of int: to,
  array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_connected(from, to, ferz_first(ns), false, ns, es);
predicate fzn_dconnected(array[int] of int: from, array[int] of int: to,
  array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_connected(from, to, ferz_first(ns), true, ns, es);

predicate ferz_reachable(array[int] of int: from, array[int] of int: to, int: first_index, bool: is_directed,
  array[int] of var bool: ns, array[int] of var bool: es, var int: r);
predicate ferz_reachable_reif(array[int] of int: from, array[int] of int: to, int: first_index, bool: is_directed,
  array[int] of var bool: ns, array[int] of var bool: es, var int: r, var bool: b);
predicate fzn_reachable(array[int] of int: from, array[int] of int: to, var int: r,
  array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_reachable(from, to, ferz_first(ns), false, ns, es, r);
predicate fzn_reachable(int: N, int: E, array[int] of int: from, array[int] of int: to, var int: r,
  array[int] of var bool: ns, array[int] of var bool: es) =
  fzn_reachable(from, to, r, ns, es);
predicate fzn_dreachable(array[int] of int: from, array[int] of int: to, var int: r,
  array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_reachable(from, to, ferz_first(ns), true, ns, es, r);
predicate fzn_dreachable(int: N, int: E, array[int] of int: from, array[int] of int: to, var int: r,
  array[int] of var bool: ns, array[int] of var bool: es) =
  fzn_dreachable(from, to, r, ns, es);

predicate ferz_tree(array[int] of int: from, array[int] of int: to, int: first_index, bool: is_directed,
  array[int] of var bool: ns, array[int] of var bool: es, var int: r);
predicate ferz_tree_reif(array[int] of int: from, array[int] of int: to, int: first_index, bool: is_directed,
  array[int] of var bool: ns, array[int] of var bool: es, var int: r, var bool: b);
predicate fzn_tree(array[int] of int: from, array[int] of int: to, var int: r,
  array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_tree(from, to, ferz_first(ns), false, ns, es, r);
predicate fzn_tree(int: N, int: E, array[int] of int: from, array[int] of int: to, var int: r,
  array[int] of var bool: ns, array[int] of var bool: es) =
  fzn_tree(from, to, r, ns, es);
predicate fzn_dtree(array[int] of int: from, array[int] of int: to, var int: r,
  array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_tree(from, to, ferz_first(ns), true, ns, es, r);
predicate fzn_dtree(int: N, int: E, array[int] of int: from, array[int] of int: to, var int: r,
  array[int] of var bool: ns, array[int] of var bool: es) =
  fzn_dtree(from, to, r, ns, es);

predicate ferz_path(array[int] of int: from, array[int] of int: to, int: first_index, bool: is_directed,
  array[int] of var bool: ns, array[int] of var bool: es, var int: s, var int: t);
predicate ferz_path_reif(array[int] of int: from, array[int] of int: to, int: first_index, bool: is_directed,
  array[int] of var bool: ns, array[int] of var bool: es, var int: s, var int: t, var bool: b);
predicate fzn_path(array[int] of int: from, array[int] of int: to, var int: s, var int: t,
  array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_path(from, to, ferz_first(ns), false, ns, es, s, t);
predicate fzn_path(int: N, int: E, array[int] of int: from, array[int] of int: to, var int: s, var int: t,
  array[int] of var bool: ns, array[int] of var bool: es) =
  fzn_path(from, to, s, t, ns, es);
predicate fzn_dpath(array[int] of int: from, array[int] of int: to, var int: s, var int: t,
  array[int] of var bool: ns, array[int] of var bool: es) =
  ferz_path(from, to, ferz_first(ns), true, ns, es, s, t);
predicate fzn_dpath(int: N, int: E, array[int] of int: from, array[int] of int: to, var int: s, var int: t,
  array[int] of var bool: ns, array[int] of var bool: es) =
  fzn_dpath(from, to, s, t, ns, es);
