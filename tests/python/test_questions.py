"""Each question, on models that are built here and on MiniZinc's."""

import collections
import itertools
import json
import os
import signal
import subprocess
import sys
import threading
from xml.etree import ElementTree

import ferz
import numpy as np
import pandas as pd
import pytest


def queens(n):
    m = ferz.Model()
    q = m.int_vars(n, 0, n - 1, name="q")
    for offset in (0, np.arange(n), -np.arange(n)):
        m.add(ferz.all_different(q + offset))
    return m, q


def latin(n):
    m = ferz.Model()
    grid = m.int_vars((n, n), 1, n, name="grid")
    for at in range(n):
        m.add(ferz.all_different(grid[at]), name=f"row {at}")
        m.add(ferz.all_different(grid[:, at]), name=f"column {at}")
    return m, grid


def golomb():
    """Solutions come at once, and the proof takes hours."""
    m = ferz.Model()
    marks = m.int_vars(15, 0, 400, name="marks")
    m.add(marks[:-1] < marks[1:])
    m.add(ferz.all_different(b - a for a, b in itertools.combinations(marks, 2)))
    m.minimize(marks[-1])
    return m, marks


def test_counting_listing_and_sampling_agree():
    m, q = queens(8)
    solutions = list(m.solutions())
    assert m.count() == len(set(solutions)) == 92
    assert (m.count(limit=5), len(list(m.solutions(limit=5))), m.count(assume=q[0] == 0)) == (5, 5, 4)
    drawn = collections.Counter(m.sample(2000, seed=1))
    assert set(drawn) == set(solutions) and max(drawn.values()) < 50
    assert m.sample(3, seed=1) == m.sample(3, seed=1) != m.sample(3, seed=2)
    assert m.count(var_order="dom", value_order="max", propagation="forward", learning=False) == 92


def test_a_count_has_any_size_and_a_listing_is_lazy():
    m = ferz.Model()
    m.int_vars(5000, 0, 9)
    few = m.int_vars(2, 0, 2, name="few")
    assert m.count() == 9 * 10**5000
    assert m.count(on="few") == m.count(on=few) == 9
    assert len(list(itertools.islice(m.solutions(), 3))) == 3


def test_a_stopped_search_never_looks_complete():
    m, _ = queens(40)
    for question in (m.count, lambda **limit: list(m.solutions(**limit)), lambda **limit: m.sample(1, **limit)):
        with pytest.raises(ferz.Stopped, match="time limit"):
            question(time_limit=0.05)
    result = golomb()[0].solve(time_limit=0.3)
    assert result.status in ("feasible", "unknown") and "time limit" in result.stopped


def test_goals_hold_in_order_and_callbacks_hear_them():
    m = ferz.Model()
    x, y = m.int_var(0, 9, name="x"), m.int_var(0, 9, name="y")
    m.add(2 * x + y >= 11)
    m.minimize(1.5 * x)
    heard, steps = [], []
    result = m.solve(start={x: 9, y: 0}, on_solution=heard.append, on_progress=steps.append)
    assert (result.status, result.objective, result.bound, result[x]) == ("optimal", 1.5, 1.5, 1)
    assert (heard[0].objective, heard[-1].objective, steps[-1].bound) == (13.5, 1.5, 1.5)
    assert m.count(all_optimal=True) == len(list(m.solutions(all_optimal=True))) == 1
    m.minimize(x // 3)
    m.then_maximize(x - y)
    result = m.solve()
    assert (result.objective, result.proved, result["y"]) == ([0, -5], [True, True], 7)
    assert m.solve(assume=x == 0).status == "infeasible"
    assert m.check(result).objective == [0, -5]


def test_a_gap_or_a_callback_ends_a_search():
    m, marks = golomb()
    assert m.solve(gap=0.99).status == "feasible"

    def enough(solution):
        raise StopIteration

    result = m.solve(on_solution=enough)
    assert result.status == "feasible" and result.objective == result[marks][-1]


def test_an_exception_reaches_the_caller():
    def fail(*values):
        raise ValueError("mine --as-is")

    m, _ = golomb()
    with pytest.raises(ValueError, match="mine --as-is"):
        m.solve(on_solution=fail)
    assert m.check(m.last_result).status == "valid"
    m, q = queens(6)
    m.add(ferz.predicate(q, fail))
    for question in (m.solve, m.count, m.check, m.repair, m.hint, m.generate, lambda: list(m.solutions())):
        with pytest.raises(ValueError, match="mine --as-is"):
            question()


@pytest.mark.parametrize(("raised", "heard"), [(KeyError, KeyError), (StopIteration, RuntimeError)])
def test_a_failed_predicate_leaves_no_verdict(raised, heard):
    def fail(value):
        raise raised

    m = ferz.Model()
    m.add(ferz.predicate(m.int_var(0, 1), fail))
    with pytest.raises(heard):
        m.solve()
    assert m.last_result.status == "unknown"


def test_a_failed_predicate_does_not_spoil_later_questions():
    errors = [KeyError()]

    def fail_at_first(a, b):
        if errors:
            raise errors[0]
        return True

    m = ferz.Model()
    cell = m.int_vars((6, 6), 1, 6)
    for line in [*cell, *cell.T]:
        m.add(ferz.all_different(line))
    m.add(ferz.predicate([cell[0, 0], cell[1, 1]], fail_at_first))
    with pytest.raises(KeyError):
        m.solve()
    errors.clear()
    assert m.solve().status == "feasible"


def test_ctrl_c_keeps_the_best_plan_while_other_threads_run():
    m, _ = golomb()
    found = threading.Event()
    thread = threading.Thread(target=lambda: found.wait() and os.kill(os.getpid(), signal.SIGINT))
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        m.solve(on_solution=lambda _: found.set())
    thread.join()
    assert (m.last_result.status, m.last_result.stopped) == ("feasible", "interrupted")


def test_check_blames_rules_or_else_constraints():
    m, q = queens(8)
    assert m.check().status == "several"
    m.add(q[0] == 0, name="corner")
    m.add((q[1] < 2) | (q[2] == 0), name="low")
    verdict = m.check()
    assert (verdict.status, verdict.clash, verdict.minimal) == ("none", ["corner", "low"], True)
    assert m.repair(keep="low").drop == ["corner"] == m.repair(weight={"l*": 2.5}).drop
    m = ferz.Model()
    x, y = m.int_var(0, 9, name="x"), m.int_var(0, 9, name="y")
    m.add([ferz.all_different(x + y, 3), x >= 5, y >= 1, x + y <= 4])
    assert m.check().clash == ["constraint 2: x >= 5", "constraint 4: x + y <= 4"]


def test_answers_are_judged_repaired_and_continued():
    m, grid = latin(3)
    assert m.check({"grid": np.array([[1, 2, 3], [2, 3, 1], [3, 1, 2]])}).status == "valid"
    wrong = {"grid": [[1, 2, 3], [2, 3, 1], [3, 1, 1]]}
    assert m.check(wrong).broken == ["row 2", "column 2"]
    repair = m.repair(wrong)
    assert repair.changes == [{"variable": "grid[2,2]", "from": 1, "to": 2}] and repair[grid[2, 2]] == 2
    hint = m.hint({grid[0, 0]: 1, grid[0, 1]: 2})
    assert (hint.status, hint.variable, hint.value) == ("hint", "grid[0,2]", 3) and "row 0" in hint.because
    assert len(m.hint({"grid": [[1, 2, None], [2, None, None], [None] * 3]}, all=True).steps) == 6
    for picture in (repair.svg(), hint._repr_svg_(), m.solve()._repr_svg_()):
        assert ElementTree.fromstring(picture).tag.endswith("svg")


def test_a_generated_puzzle_is_unique_and_minimal():
    m, grid = latin(4)
    puzzles = m.generate(count=3, seed=5)
    assert len(puzzles) == 3 and m.generate(seed=5).givens == puzzles[0].givens
    for puzzle in puzzles:
        givens = [grid[at] == value for at, value in np.ndenumerate(puzzle.givens["grid"]) if value]
        assert list(m.solutions(assume=givens)) == [puzzle.solution]
        assert all(m.count(assume=others) > 1 for others in itertools.combinations(givens, len(givens) - 1))


def test_a_plan_is_matched_by_its_labels():
    def plan(hours):
        m = ferz.Model()
        start = m.int_vars(hours.index, 0, 9 - hours, name="start")
        m.add(ferz.disjunctive(start, hours))
        return m

    monday = plan(pd.Series({"cut": 2, "paint": 3})).solve()
    saved = json.loads(json.dumps(monday.solution.to_dict()))
    tuesday = plan(pd.Series({"paint": 3, "pack": 1, "cut": 2}))
    for answer in (monday, saved, {"start": pd.Series(saved["start"])}):
        repair = tuesday.repair(answer)
        assert repair.changes == [] and repair["start"][[2, 0]].tolist() == monday["start"].tolist()


def test_assumptions_that_print_alike_all_hold():
    m = ferz.Model()
    take = m.bool_vars(30, "take")
    assert m.solve(assume=[take.sum() <= 3, take.sum() >= 20]).status == "infeasible"
    assert m.count(assume=pd.DataFrame(take.reshape(15, 2))) == 1


def test_bounds_and_answers_go_by_their_labels():
    m, days = ferz.Model(), pd.date_range("2030-01-01", periods=2)
    m.int_vars((days, ["a", "b"]), pd.Series([5, 1], index=days[::-1]), 5, name="v")
    assert m.count() == 25
    assert m.check({"v": pd.DataFrame({"b": [5, 1], "a": [5, 2]}, index=days[::-1])}).status == "valid"


def test_a_minizinc_model_answers_the_same_questions(tmp_path):
    path = tmp_path / "shifts.mzn"
    path.write_text("""include "all_different.mzn"; enum Staff; int: days; array[Staff] of int: cost; set of int: closed;
        array[Staff] of var 1..days: day; var Staff: first;
        constraint :: "apart" all_different(day) /\\ day[first] = min(day);
        constraint :: "open" forall(s in Staff)(not (day[s] in closed));
        solve minimize sum(s in Staff)(cost[s] * day[s]);""")
    data = {"Staff": [{"e": "Ann"}, {"e": "Bob"}], "days": 3, "cost": np.array([1, 2]), "closed": {2}}
    m = ferz.Model.from_minizinc(path, data=data)
    result = m.solve()
    assert (result.status, result.objective, result["day"].tolist(), result["first"]) == ("optimal", 5, [3, 1], "Bob")
    assert m.count(all_optimal=True) == len(m.sample(1, all_optimal=True)) == 1
    assert (m.check().status, m.check(result).status) == ("several", "valid")
    assert m.repair({"day": [2, 1]}).changes == [{"variable": "day[Ann]", "from": 2, "to": 3}]
    assert m.hint({"day": [1, None]}).status == "hint" and m.generate().minimal
    assert "<svg" in result.solution.svg()
    assert ferz.Model.from_minizinc(path, {**data, "days": 2}).check().clash == ["apart", "open"]
    with pytest.raises(ValueError, match="days"):
        ferz.Model.from_minizinc(path, {name: data[name] for name in ("Staff", "cost", "closed")}).solve()


def test_the_commands_are_installed(tmp_path):
    def run(program, *arguments):
        done = subprocess.run([program, *arguments], cwd=tmp_path, capture_output=True, text=True, check=False)
        return done.returncode, done.stdout

    ferz_command = os.path.join(os.path.dirname(sys.executable), "ferz")
    (tmp_path / "m.mzn").write_text("var 1..3: x; solve maximize x;")
    assert run(ferz_command, "count", "queens", "8") == (0, "92\n")
    assert run(ferz_command, "count", "kings")[0] == 2
    assert "x = 3" in run(ferz_command, "solve", "m.mzn")[1]
    assert run(ferz_command, "minizinc", "install", "--dir", ".")[0] == 0
    assert "x = 3" in run("minizinc", "--solver", "./ferz.msc", "m.mzn")[1]
