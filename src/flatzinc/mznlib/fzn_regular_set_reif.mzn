include "fzn_regular_set.mzn";

% Runs the automaton, with state 0 for a word that has failed. The clamp keeps each step total.
predicate fzn_regular_set_reif(array[int] of var int: xs, int: Q, set of int: S,
                               array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  let {
    array[int] of var int: word = array1d(xs);
    array[0..Q, S] of int: next = array2d(0..Q, S, [0 | symbol in S] ++ array1d(d));
    array[0..length(word)] of var 0..Q: state;
  } in
    state[0] = q0 /\
    forall(i in index_set(word))(state[i] = next[state[i - 1], max(min(S), min(max(S), word[i]))]) /\
    (b <-> state[length(word)] in F /\ forall(symbol in word)(symbol in S));

predicate fzn_regular_reif(array[int] of var int: xs, int: Q, set of int: S,
                           array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  fzn_regular_set_reif(xs, Q, S, d, q0, F, b);
