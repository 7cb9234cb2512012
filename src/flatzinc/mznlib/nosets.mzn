% A set variable is a Boolean for each value that it may hold.
%
% This replaces the standard file, which defines those Booleans by `=`. MiniZinc then prints a set by
% evaluating their definitions, so equal sets count as different, and `s = s union t` is circular.
% Here they are only ever tied to an expression by a constraint that MiniZinc does not look into.
predicate ferz_bool_eq(var bool: x, var bool: y);

function var set of int: ferz_set_of(array[int] of var bool: members) :: output_only;
function set of int: ferz_set_of(array[int] of bool: members) :: promise_total =
  {i | i in index_set(members) where members[i]};

function set of int: ferz_hull(set of int: s) = if s = {} then 1..0 else min(s)..max(s) endif;

function var bool: ferz_member(var set of int: s, int: value) :: promise_total = let { var bool: member } in member;

% The Booleans of a set, indexed by value. MiniZinc evaluates this once for each set.
function array[int] of var bool: ferz_members(var set of int: s) :: promise_total =
  let { set of int: values = ferz_hull(ub(s)) } in
  if is_fixed(s) then array1d(values, [i in fix(s) | i in values])
  else
    let {
      array[int] of var bool: members =
        array1d(values, [if i in ub(s) then ferz_member(s, i) else false endif | i in values]);
      constraint (s = ferz_set_of(members)) :: is_reverse_map;
    } in members
  endif;

predicate mzn_reverse_map_var(var set of int: x) =
  let { array[int] of var bool: members = ferz_members(x) } in true;

% Whether a set holds each of these values.
function array[int] of var bool: ferz_holds(var set of int: s, set of int: values) :: promise_total =
  let { array[int] of var bool: members = ferz_members(s) } in
  [if i in index_set(members) then members[i] else false endif | i in values];

% MiniZinc crashes on `not exists` of a function's result.
predicate ferz_none(array[int] of var bool: xs) = forall(x in xs)(not x);

predicate ferz_same(array[int] of var bool: xs, array[int] of var bool: ys) =
  forall(k in index_set(xs))(ferz_bool_eq(xs[k], ys[k]));

% The set of those values whose Booleans are true.
function var set of int: ferz_set(set of int: values, array[int] of var bool: holds) :: promise_total =
  let { var set of values: s; constraint ferz_same(ferz_holds(s, values), holds) } in s;

% Whether `s` holds each of these values and `t` does not.
function array[int] of var bool: ferz_only(var set of int: s, var set of int: t, set of int: values)
    :: promise_total =
  let { array[int] of var bool: in_s = ferz_holds(s, values); array[int] of var bool: in_t = ferz_holds(t, values) } in
  [in_s[k] /\ not in_t[k] | k in index_set(in_s)];

% Whether just one of the sets holds each value that either may.
function array[int] of var bool: ferz_differ(var set of int: s, var set of int: t) :: promise_total =
  let {
    array[int] of var bool: in_s = ferz_holds(s, ub(s) union ub(t));
    array[int] of var bool: in_t = ferz_holds(t, ub(s) union ub(t));
  } in [in_s[k] != in_t[k] | k in index_set(in_s)];

function var set of int: set_union(var set of int: x, var set of int: y) :: promise_total =
  let {
    set of int: values = ub(x) union ub(y);
    array[int] of var bool: in_x = ferz_holds(x, values);
    array[int] of var bool: in_y = ferz_holds(y, values);
  } in ferz_set(values, [in_x[k] \/ in_y[k] | k in index_set(in_x)]);

function var set of int: set_intersect(var set of int: x, var set of int: y) :: promise_total =
  let {
    set of int: values = ub(x) intersect ub(y);
    array[int] of var bool: in_x = ferz_holds(x, values);
    array[int] of var bool: in_y = ferz_holds(y, values);
  } in ferz_set(values, [in_x[k] /\ in_y[k] | k in index_set(in_x)]);

function var set of int: set_diff(var set of int: x, var set of int: y) :: promise_total =
  ferz_set(ub(x), ferz_only(x, y, ub(x)));

function var set of int: set_symdiff(var set of int: x, var set of int: y) :: promise_total =
  ferz_set(ub(x) union ub(y), ferz_differ(x, y));

predicate set_card(var set of int: s, var int: x) =
  bool_lin_eq([1 | i in ub(s)], ferz_holds(s, ub(s)), x);

function var bool: ferz_in(var int: x, var set of int: s) =
  if ub(s) = {} then false
  elseif is_fixed(x) then ferz_holds(s, {fix(x)})[1]
  else ferz_members(s)[x]
  endif;

predicate set_in(var int: x, var set of int: s) = ferz_in(x, s);
predicate set_in_reif(var int: x, var set of int: s, var bool: b) = ferz_bool_eq(b, ferz_in(x, s));

predicate set_subset(var set of int: s, var set of int: t) =
  let { array[int] of var bool: in_s = ferz_holds(s, ub(s)); array[int] of var bool: in_t = ferz_holds(t, ub(s)) } in
  forall(k in index_set(in_s))(in_s[k] -> in_t[k]);
predicate set_subset_reif(var set of int: s, var set of int: t, var bool: b) =
  ferz_bool_eq(b, ferz_none(ferz_only(s, t, ub(s))));
predicate set_superset(var set of int: s, var set of int: t) = set_subset(t, s);
predicate set_superset_reif(var set of int: s, var set of int: t, var bool: b) = set_subset_reif(t, s, b);

% A set without a domain takes that of the other.
predicate set_eq(var set of int: s, var set of int: t) =
  let {
    constraint if has_ub_set(s) then true else s subset ub(t) endif;
    constraint if has_ub_set(t) then true else t subset ub(s) endif;
    set of int: values = ub(s) union ub(t);
  } in ferz_same(ferz_holds(s, values), ferz_holds(t, values));
predicate set_eq_reif(var set of int: s, var set of int: t, var bool: b) = ferz_bool_eq(b, ferz_none(ferz_differ(s, t)));
predicate set_ne(var set of int: s, var set of int: t) = exists(ferz_differ(s, t));
predicate set_ne_reif(var set of int: s, var set of int: t, var bool: b) = ferz_bool_eq(b, exists(ferz_differ(s, t)));

% Sets are ordered as their sorted lists. From each value on, `t` may have more, `s` may have more,
% and the rest of `s` may come before that of `t`.
function var bool: ferz_before(var set of int: s, var set of int: t) :: promise_total =
  let {
    array[int] of var bool: in_s = ferz_holds(s, ub(s) union ub(t));
    array[int] of var bool: in_t = ferz_holds(t, ub(s) union ub(t));
    int: end = length(in_s) + 1;
    array[1..end] of var bool: s_goes_on;
    array[1..end] of var bool: t_goes_on;
    array[1..end] of var bool: before;
    constraint not s_goes_on[end] /\ not t_goes_on[end] /\ not before[end];
    constraint forall(k in index_set(in_s))(
      s_goes_on[k] = (in_s[k] \/ s_goes_on[k + 1]) /\
      t_goes_on[k] = (in_t[k] \/ t_goes_on[k + 1]) /\
      before[k] = (in_s[k] = in_t[k] /\ before[k + 1] \/
                   in_s[k] /\ not in_t[k] /\ t_goes_on[k + 1] \/
                   in_t[k] /\ not s_goes_on[k])
    );
  } in before[1];

predicate set_lt(var set of int: s, var set of int: t) = ferz_before(s, t);
predicate set_lt_reif(var set of int: s, var set of int: t, var bool: b) = ferz_bool_eq(b, ferz_before(s, t));
predicate set_le(var set of int: s, var set of int: t) = not ferz_before(t, s);
predicate set_le_reif(var set of int: s, var set of int: t, var bool: b) = ferz_bool_eq(b, not ferz_before(t, s));

predicate array_var_set_element(var int: idx, array[int] of var set of int: xs, var set of int: y) =
  let { set of int: values = ub(y) union array_union([ub(x) | x in xs]) } in
  idx in index_set(xs) /\
  ferz_same(ferz_holds(y, values), [[ferz_in(i, x) | x in xs][idx] | i in values]);
predicate array_set_element(var int: idx, array[int] of set of int: xs, var set of int: y) =
  let { set of int: values = ub(y) union array_union(xs) } in
  idx in index_set(xs) /\ ferz_same(ferz_holds(y, values), [[i in x | x in xs][idx] | i in values]);

% To try a set's least value first is to try `true` first for its first Boolean.
annotation set_search(array[int] of var set of $$E: x, ann: select, ann: choice, ann: explore) =
  let {
    ann: side = if choice = indomain_min then indomain_max elseif choice = indomain_max then indomain_min
                else choice endif;
  } in seq_search([bool_search(ferz_holds(s, ub(s)), select, side, explore) | s in x]);

% MiniZinc 2.6 does not flatten the array itself, and later versions define the form for any dimensions.
annotation set_search(array[int, int] of var set of $$E: x, ann: select, ann: choice, ann: explore) =
  set_search(array1d(x), select, choice, explore);
annotation set_search(array[int, int, int] of var set of $$E: x, ann: select, ann: choice, ann: explore) =
  set_search(array1d(x), select, choice, explore);
annotation set_search(array[int, int, int, int] of var set of $$E: x, ann: select, ann: choice, ann: explore) =
  set_search(array1d(x), select, choice, explore);

annotation warm_start(array[int] of var set of int: x, array[int] of set of int: v) =
  warm_start_array([
    let { var set of int: s = array1d(x)[k] } in warm_start(ferz_holds(s, ub(s)), [i in array1d(v)[k] | i in ub(s)])
    | k in 1..min(length(x), length(v))
  ]);
