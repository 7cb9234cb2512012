"""The CPMpy class, against CPMpy's own evaluation of each constraint."""

import itertools

import cpmpy as cp
import pytest
from ferz.cpmpy import CPM_ferz

CONSTRAINTS = [
    lambda x: cp.AllDifferent(x[0] + x[1], x[2], 1),
    lambda x: cp.Circuit(x),
    lambda x: cp.Cumulative(x[:2], [x[2], 1], demand=[1, 2], capacity=2),
    lambda x: cp.NoOverlap(x[:2], [x[2], 2]),
    lambda x: cp.GlobalCardinalityCount(x[:2], [0, 1], [x[2], 1], closed=True),
    lambda x: cp.Regular(x, [("a", 1, "a"), ("a", 2, "b"), ("b", 0, "b")], "a", ["b"]),
    lambda x: cp.Table(x[:2], [[0, 1], [2, -1]]) | (cp.NValue(x) == 1),
    lambda x: (x[0] > 0).implies(cp.Element([2, x[1]], x[2]) == cp.max(x) - abs(x[0])),
    lambda x: (x[0] // x[1] == x[2] % 2) ^ (x[0] ** 2 > x[1] * x[2]),
]


@pytest.mark.parametrize("is_negated", [False, True])
@pytest.mark.parametrize("state", CONSTRAINTS)
def test_a_constraint_has_the_solutions_that_cpmpy_accepts(state, is_negated):
    x = cp.intvar(-1, 2, shape=3)
    constraint, found, expected = ~state(x) if is_negated else state(x), [], []
    cp.Model(constraint, cp.sum(x) < 9).solveAll(solver="ferz", display=lambda: found.append(tuple(x.value())))
    for point in itertools.product(range(-1, 3), repeat=3):
        for variable, value in zip(x, point, strict=True):
            variable._value = value
        expected += [point] if constraint.value() else []
    assert sorted(found) == expected


def test_objectives_hints_and_cores():
    x, wishes = cp.intvar(0, 9), cp.boolvar(shape=3)
    model = cp.Model(wishes[0].implies(x > 5), wishes[1].implies(x != 7), wishes[2].implies(x < 3), maximize=2 * x)
    solver = CPM_ferz(model)
    solver.solution_hint([x], [4])
    assert solver.solve(assumptions=wishes[1:], threads=1) and solver.objective_value() == 4
    assert not solver.solve(assumptions=wishes) and x.value() is None
    assert [wish.name for wish in solver.get_core()] == [wishes[0].name, wishes[2].name]
