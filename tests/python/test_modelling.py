"""Expressions and globals, against Python's own arithmetic and brute force."""

import functools
import itertools
import operator
import random
from decimal import Decimal
from fractions import Fraction

import ferz
import numpy as np
import pandas as pd
import pytest


def listed(model, variables):
    return sorted(tuple(solution[list(variables)]) for solution in model.solutions(threads=1))


def draw(depth, chance):
    """A function that means the same for numbers and for expressions."""
    if depth == 0:
        at, constant = chance.randrange(3), chance.randint(-3, 3)
        return lambda v: v[at] + constant
    left, right, constant = draw(depth - 1, chance), draw(depth - 1, chance), chance.choice([-3, -2, 2, 3, 5])
    return chance.choice(
        [
            lambda v: left(v) + right(v),
            lambda v: left(v) - constant * right(v),
            lambda v: left(v) * right(v),
            lambda v: left(v) // constant,
            lambda v: left(v) % constant,
            lambda v: constant % (2 * right(v) + 1),
            lambda v: left(v) // (2 * right(v) + 1),
            lambda v: abs(left(v)) - left(v) ** 2,
            lambda v: (left(v) <= right(v)) + ((left(v) > 0) & (right(v) != 1)),
            lambda v: 2 * ((left(v) == 1) | (right(v) < 0)) - ((left(v) < 2) ^ (right(v) < 1)),
            lambda v: 0 + ((left(v) >= 0) == (right(v) >= 0)),
        ]
    )


@pytest.mark.parametrize("seed", range(80))
def test_an_expression_means_what_it_does_in_python(seed):
    chance, m = random.Random(seed), ferz.Model()
    f, compare = draw(1 + seed % 3, chance), chance.choice([operator.le, operator.ne, operator.gt, operator.eq])
    x = [m.int_var(-3, 3), m.int_var(0, 4), m.bool_var()]
    points = list(itertools.product(range(-3, 4), range(5), (False, True)))
    limit = f(chance.choice(points))
    m.add(compare(f(x), limit))
    assert listed(m, x) == [point for point in points if compare(f(point), limit)]
    if result := m.solve():
        assert result[f(x)] == f(result[x])


def test_a_variable_may_be_an_exponent_or_a_divisor():
    m = ferz.Model()
    x, y = m.int_var(-3, 3), m.int_var(0, 3)
    m.add((x**y < 2**y) | (7 // y == 3))
    points = itertools.product(range(-3, 4), range(4))
    assert listed(m, [x, y]) == [(a, b) for a, b in points if a**b < 2**b or b and 7 // b == 3]


@pytest.mark.parametrize("tenth", [0.1, Fraction(1, 10), Decimal("0.1"), np.float32(0.1), np.float64(0.1)])
def test_decimals_are_exact(tenth):
    m = ferz.Model()
    a, b = m.int_var(0, 9), m.int_var(0, 9)
    m.add(tenth * a + 0.2 * b == 0.3)
    assert listed(m, [a, b]) == [(1, 1), (3, 0)]
    m.minimize(a / 3 + ferz.element(b, [2.45, 0.5]))
    result = m.solve()
    assert (result.objective, result[a / 4]) == (5 / 6, 0.25)


def test_partial_sums_and_connectives_stay_as_they_were():
    m = ferz.Model()
    x = m.int_vars(40, range(40), range(40))
    totals = list(itertools.accumulate(x))
    branches = [totals[30] + x[1], 0.5 + totals[30], x[2] - totals[30], totals[30] + totals[30]]
    either = list(itertools.accumulate(x == 35, operator.or_))
    result = m.solve()
    assert result[totals] == list(itertools.accumulate(range(40)))
    assert result[branches] == [466, 465.5, -463, 930]
    assert result[either] == [at >= 35 for at in range(40)]


def test_long_folds_neither_recurse_nor_copy():
    m = ferz.Model()
    x = m.bool_vars(100_000)
    m.add(sum(x) == 1)
    m.add(functools.reduce(lambda total, term: term + total, x * 2) == 2)
    m.add(functools.reduce(operator.or_, x[-50_000:]))
    m.add(~x[:-1])
    assert m.solve()[x].nonzero()[0].tolist() == [99_999]


def test_arrays_broadcast_compare_and_reduce():
    m = ferz.Model()
    grid, top, flags = m.int_vars((2, 3), 0, 9), m.int_var(0, 9), m.bool_vars(3)
    m.add(grid[0] == np.array([1, 2, 3]))
    m.add(np.array([5, 7, 9]) == grid.sum(axis=0))
    m.add([top == grid.max(), top >= grid, np.int64(6) >= top, (grid > 0).all()])
    m.add(flags == (grid > 4).any(axis=0))
    m.add(flags.implies(grid[1] >= 5))
    result = m.solve()
    assert result[grid].tolist() == [[1, 2, 3], [4, 5, 6]] and result[flags].dtype == bool
    assert result[np.array([1, 10]) @ grid].tolist() == [41, 52, 63]
    assert result[np.maximum(grid[0], 2) + grid.min(axis=0)].tolist() == [3, 4, 6]
    assert result[np.concatenate([grid[0], grid[1]]) <= 3].sum() == 3
    assert result[{"top": top, "both": (grid[0, 0], top)}] == {"top": 6, "both": [1, 6]}
    assert m.count() == 1


def apart(tasks):
    return all(a + d <= b or b + e <= a for (a, d), (b, e) in itertools.combinations(tasks, 2))


def is_tour(successors, nodes):
    walk = list(itertools.accumulate(nodes, lambda at, _: successors[at], initial=min(nodes, default=0)))
    return sorted(walk[1:]) == sorted(nodes) and walk[0] == walk[-1]


def pieces(v):
    """The chosen nodes of the path 0 - 1 - 2, if they are in one piece. An edge is chosen with both its ends."""
    nodes = [at for at in range(3) if v[at] > 0]
    return [] if nodes == [0, 2] else nodes


def line(v):
    return [x > 0 for x in v[:3]], [(v[0] > 0) & (v[1] > 0), (v[1] > 0) & (v[2] > 0)]


GLOBALS = [
    (lambda v: ferz.all_different(v[0] + v[1], v[2], 2), lambda v: len({v[0] + v[1], v[2], 2}) == 3),
    (lambda v: ferz.all_different(v, consistency="domain"), lambda v: len(set(v)) == 4),
    (lambda v: ferz.all_of(v[:2] > 0, v[3] == 1), lambda v: min(v[:2]) > 0 and v[3] == 1),
    (lambda v: ferz.any_of(x == 3 for x in v), lambda v: 3 in v),
    (lambda v: ferz.xor(v > 1), lambda v: sum(x > 1 for x in v) % 2),
    (lambda v: ferz.at_least(3, v > 1), lambda v: sum(x > 1 for x in v) >= 3),
    (lambda v: ferz.member(v[0] + v[1], {1, 4}), lambda v: v[0] + v[1] in (1, 4)),
    (lambda v: ferz.member(v[0], range(2, 10**18)), lambda v: v[0] >= 2),
    (lambda v: ferz.predicate(v[:2], lambda a, b: a & b), lambda v: v[0] & v[1]),
    (lambda v: ferz.maximum(v) - ferz.minimum(v[0], 1.5) == 2, lambda v: max(v) - min(v[0], 1.5) == 2),
    (lambda v: ferz.element(v[0], v[1:]) == 2, lambda v: v[0] < 3 and v[1 + v[0]] == 2),
    (lambda v: ferz.where(v[0] > 1, v[1], 3) == v[2], lambda v: (v[1] if v[0] > 1 else 3) == v[2]),
    (lambda v: ferz.quotient(v[0] - 3, 2) == v[1] - 1, lambda v: int((v[0] - 3) / 2) == v[1] - 1),
    (lambda v: ferz.remainder(v[0] - 3, 2) < 0, lambda v: v[0] in (0, 2)),
    (lambda v: ferz.member(v[0] // v[1], [0, 1]), lambda v: v[1] and v[0] // v[1] < 2),
    (lambda v: ferz.all_different(ferz.element(v[0], v[1:]), 0), lambda v: v[0] < 3 and v[1 + v[0]] != 0),
    (lambda v: (~(ferz.array([v[0], 1, 2]) == 1)).sum() == 2, lambda v: v[0] != 1),
    (lambda v: ferz.all_of(pd.Series([0, 1]) + v[:2] != 2), lambda v: v[0] != 2 and v[1] != 1),
    (lambda v: v[0] * Fraction(1234567, 7654321) * 7654321 == 1234567, lambda v: v[0] == 1),
    (ferz.circuit, lambda v: is_tour(v, range(4))),
    (ferz.subcircuit, lambda v: is_tour(v, [at for at in range(4) if v[at] != at])),
    (lambda v: ferz.inverse(v[:2], v[2:]), lambda v: v in [(0, 1, 0, 1), (1, 0, 1, 0)]),
    (lambda v: ferz.lex_less(v[:2], v[2:]), lambda v: v[:2] < v[2:]),
    (lambda v: ferz.lex_less_eq(v[:2], v[3:]), lambda v: v[:2] <= v[3:]),
    (lambda v: ferz.global_cardinality(v[:3], [0, 2], [1, v[3]]), lambda v: [v[:3].count(0), v[:3].count(2)] == [1, v[3]]),
    (lambda v: ferz.table(v[:2], np.array([[0, 1], [3, 3]])), lambda v: v[:2] in [(0, 1), (3, 3)]),
    (lambda v: ferz.regular(v, 0, [(0, 1, 0), (0, 2, 1), (1, 3, 1)], [1]), lambda v: v == tuple(sorted(v)) and v.count(2) == 1 and v[0] > 0),
    (lambda v: ferz.bin_packing(v[:2], [1, 2], loads=v[2:]), lambda v: max(v[:2]) < 2 and v[2:] == tuple((v[0] == b) + 2 * (v[1] == b) for b in (0, 1))),
    (lambda v: ferz.disjunctive(v[:3], [1, 2, 1]), lambda v: apart(zip(v, [1, 2, 1], strict=False))),
    (lambda v: ferz.disjunctive(v[:2], 2, present=v[2:] > 0), lambda v: 0 in v[2:] or abs(v[0] - v[1]) > 1),
    (lambda v: ferz.cumulative(v[:3], 1, [1, 1, 2], v[3]), lambda v: all((v[0] == t) + (v[1] == t) + 2 * (v[2] == t) <= v[3] for t in range(4))),
    (lambda v: ferz.cumulative(v[:2], 1, 1, 1, present=[True, v[2] > 1]), lambda v: v[2] < 2 or v[0] != v[1]),
    (lambda v: ferz.alternative(v[0], v[1], [1, 2], [2, 3], present=v[2:] > 0), lambda v: (*v[:2], v[2] > 0, v[3] > 0) in [(1, 2, 1, 0), (2, 3, 0, 1)]),
    (lambda v: ferz.span(v[0], v[1], v[2:], 1), lambda v: v[:2] == (min(v[2:]), abs(v[2] - v[3]) + 1)),
    (lambda v: ferz.diffn(v[:2], v[2:], [1, 3], 2), lambda v: apart([(v[0], 1), (v[1], 3)]) or abs(v[2] - v[3]) > 1),
    (lambda v: ferz.diffn_k(v.reshape(2, 2), [[1, 2], [3, 2]]), lambda v: apart([(v[0], 1), (v[2], 3)]) or abs(v[1] - v[3]) > 1),
    (lambda v: ferz.connected([0, 1], [1, 2], *line(v)), pieces),
    (lambda v: ferz.reachable([0, 1], [1, 2], v[3], *line(v)), lambda v: v[3] in pieces(v)),
    (lambda v: ferz.tree([0, 1], [1, 2], v[3], *line(v), directed=True), lambda v: pieces(v)[:1] == [v[3]]),
    (lambda v: ferz.path([0, 1], [1, 2], 0, v[3], *line(v)), lambda v: pieces(v) == list(range(v[3] + 1))),
]  # fmt: skip


@pytest.mark.parametrize("is_negated", [False, True])
@pytest.mark.parametrize(("state", "holds"), GLOBALS)
def test_a_global_has_its_meaning(state, holds, is_negated):
    m = ferz.Model()
    v = m.int_vars(4, 0, 3)
    m.add(~state(v) if is_negated else state(v))
    assert listed(m, v) == [
        point for point in itertools.product(range(4), repeat=4) if bool(holds(point)) != is_negated
    ]


def test_a_global_of_constants_is_a_constant():
    m = ferz.Model()
    m.add([ferz.all_different([]), ferz.all_different(1, 2), ferz.maximum(1, 2) == 2, True])
    assert m.count() == 1
    m.add(ferz.all_different(1, 1))
    assert m.count() == 0


def doubled(x):
    for _ in range(99):
        x = x + x


def endless():
    nested = []
    nested.append(nested)
    return nested


@pytest.mark.parametrize(
    ("misuse", "error", "cause"),
    [
        (lambda m, x: 1 if x[0] > 1 else 0, TypeError, "`if`"),
        (lambda m, x: m.add(0 <= x[0] <= 2), TypeError, "no truth value"),
        (lambda m, x: max(x), TypeError, "ferz.maximum"),
        (lambda m, x: m.add(x[0] + x[1]), TypeError, "is a number"),
        (lambda m, x: m.add(x[0] < 2 | x[1]), TypeError, "brackets"),
        (lambda m, x: m.add(x[0] == "1"), TypeError, "str"),
        (lambda m, x: m.add(x[0] != {1, 2}), TypeError, "set"),
        (lambda m, x: m.add(x == [1, None, 2]), TypeError, "NoneType"),
        (lambda m, x: m.add(pd.Series(x) != 1), ValueError, "ferz.array"),
        (lambda m, x: ferz.member(x[0], {1: 3}), TypeError, "dict"),
        (lambda m, x: ferz.maximum(x - 2, 0), TypeError, "numpy.maximum"),
        (lambda m, x: m.add([ferz.member(x[0] // x[1], [1]), 7]), TypeError, "is a number"),
        (lambda m, x: 1 if m.check() else 0, TypeError, "status"),
        (lambda m, x: m.add(None), TypeError, "NoneType"),
        (lambda m, x: x[0] + ferz.Model().bool_var(), ValueError, "another model"),
        (lambda m, x: m.add([x[0] == 1, ferz.Model().bool_var()]), ValueError, "another model"),
        (lambda m, x: m.minimize(ferz.Model().bool_var()), ValueError, "another model"),
        (lambda m, x: m.solve()[ferz.Model().bool_var()], ValueError, "another model"),
        (lambda m, x: x[0] * float("nan"), ValueError, "nan"),
        (lambda m, x: x <= np.inf, ValueError, "inf"),
        (lambda m, x: x[0] + 2**70, ValueError, "out of range"),
        (lambda m, x: m.int_var(0, 2**61), ValueError, "out of range"),
        (lambda m, x: m.add([x[0] == 1, x[0] * 2**62 * 4 == 0], name="big"), ValueError, "out of range"),
        (lambda m, x: m.int_var(0, 1.5), TypeError, "whole numbers"),
        (lambda m, x: m.int_var(2, 1), ValueError, "above"),
        (lambda m, x: m.int_vars(2, 0, 1, name="x"), ValueError, "twice"),
        (lambda m, x: m.int_vars((10**6, 10**6), 0, 1), ValueError, "at most"),
        (lambda m, x: m.int_vars(-1, 0, 1), ValueError, "length"),
        (lambda m, x: x + np.arange(2), ValueError, "shapes"),
        (lambda m, x: ferz.cumulative(x, [1, 2], 1, 1), ValueError, "`durations` has length 2"),
        (lambda m, x: ferz.table(x, [[1, 2]]), ValueError, "a row"),
        (lambda m, x: ferz.connected([0], [7], x > 0, [True]), ValueError, "7"),
        (lambda m, x: ferz.all_different(x * 0.5), TypeError, "decimals"),
        (lambda m, x: ferz.maximum([]), ValueError, "empty"),
        (lambda m, x: ferz.all_of(endless()), ValueError, "nested"),
        (lambda m, x: doubled(x[0]), ValueError, "parts"),
        (lambda m, x: x[0] / x[1], TypeError, "//"),
        (lambda m, x: x[0] ** -1, ValueError, "exponent"),
        (lambda m, x: m.branch(x, var_order="best"), ValueError, "best"),
        (lambda m, x: m.solve(var_order="best"), ValueError, "var_order"),
        (lambda m, x: m.solve(timeout=1), TypeError, "timeout"),
        (lambda m, x: m.solve(time_limit=float("nan")), ValueError, "time_limit"),
        (lambda m, x: m.solve(threads=0), ValueError, "threads"),
        (lambda m, x: m.check({"y": 1}), ValueError, "`y`"),
        (lambda m, x: m.check({"x": [1, 2]}), ValueError, "`x`"),
        (lambda m, x: m.check([1, 2, 3]), TypeError, "list"),
        (lambda m, x: m.count(on=x[:2]), ValueError, "part of `x`"),
        (lambda m, x: m.repair({"x": [1, 2, 3]}, keep="y*"), ValueError, "keep"),
    ],
)
def test_misuse_names_its_cause_and_leaves_the_model_as_it_was(misuse, error, cause):
    m = ferz.Model()
    x = m.int_vars(3, 0, 3, name="x")
    with pytest.raises(error) as raised:
        misuse(m, x)
    assert cause in str(raised.value)
    assert m.count() == 64


def test_things_print_by_name():
    m = ferz.Model()
    x, y = m.int_vars((2, 2), 0, 0, name="x"), m.int_var(1, 1, name="x0")
    assert repr(x[1, 0] + 2 * y <= 5) == "x[1,0] + 2 * x0 <= 5"
    assert repr(m) == "Model(variables=5, constraints=0, goals=0)"
    assert repr(m.solve()) == "Result(status='feasible', solution=Solution(x=[[0, 0], [0, 0]], x0=1))"
