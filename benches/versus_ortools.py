"""Times the Python package beside that of CP-SAT.

Run it where both are installed, with a file that has a sudoku on each line:

    python benches/versus_ortools.py sudokus.txt

Each figure is the least of three runs, but a job that takes over five seconds runs once.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

import ferz
import numpy as np
from ortools.sat.python import cp_model

SIZE = 100_000
QUEENS, PLACEMENTS = 12, 14_200
HOUSES = [
    *np.arange(81).reshape(9, 9).tolist(),
    *np.arange(81).reshape(9, 9).T.tolist(),
    *np.arange(81).reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9).tolist(),
]


def seconds(job: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 3 and sum(times) < 5:
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return min(times)


def import_seconds(module: str) -> float:
    code = f"import time; started = time.perf_counter(); import {module}; print(time.perf_counter() - started)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))


def megabytes(package: str) -> float:
    return sum(Path(str(file.locate())).stat().st_size for file in metadata.files(package) or []) / 1e6


def short_sums(model: Any, variable: Callable[[int, int, str], Any]) -> None:
    x = [variable(0, 9, f"x{at}") for at in range(SIZE)]
    for at in range(SIZE):
        model.add(x[at] + 2 * x[at - 1] - x[at - 2] <= 12)


def long_sum(model: Any, variable: Callable[[int, int, str], Any], size: int) -> Callable[[], object]:
    x = [variable(0, 9, f"x{at}") for at in range(size)]
    return lambda: model.add(sum(3 * term for term in x) <= size)


def ferz_queens() -> None:
    model = ferz.Model()
    queens = model.int_vars(QUEENS, 0, QUEENS - 1)
    for slope in (-1, 0, 1):
        model.add(ferz.all_different(queens + slope * np.arange(QUEENS)))
    assert len([solution[queens].tolist() for solution in model.solutions(threads=1)]) == PLACEMENTS


def ortools_queens() -> None:
    model, solver, found = cp_model.CpModel(), cp_model.CpSolver(), []
    queens = [model.new_int_var(0, QUEENS - 1, "") for _ in range(QUEENS)]
    for slope in (-1, 0, 1):
        model.add_all_different(queen + slope * row for row, queen in enumerate(queens))

    def keep(callback: Any) -> None:
        found.append([callback.value(queen) for queen in queens])

    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    solver.solve(model, type("Keeper", (cp_model.CpSolverSolutionCallback,), {"on_solution_callback": keep})())
    assert len(found) == PLACEMENTS


def ferz_sudoku(line: str) -> list[int]:
    model = ferz.Model()
    cells = [model.int_var(*bounds(symbol)) for symbol in line]
    for house in HOUSES:
        model.add(ferz.all_different(cells[at] for at in house))
    verdict = model.check(threads=1)
    assert verdict.status == "unique"
    return list(verdict[cells])


def ortools_sudoku(line: str) -> list[int]:
    model, solver, found = cp_model.CpModel(), cp_model.CpSolver(), []
    cells = [model.new_int_var(*bounds(symbol), "") for symbol in line]
    for house in HOUSES:
        model.add_all_different(cells[at] for at in house)

    def keep(callback: Any) -> None:
        found.append([callback.value(cell) for cell in cells])

    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    solver.solve(model, type("Keeper", (cp_model.CpSolverSolutionCallback,), {"on_solution_callback": keep})())
    (only,) = found
    return only


def bounds(symbol: str) -> tuple[int, int]:
    return (1, 9) if symbol in ".0" else (int(symbol), int(symbol))


def report(job: str, ours: float, theirs: float) -> None:
    print(f"| {job} | {ours:.3g} | {theirs:.3g} | {theirs / ours:.1f}× |", flush=True)


def main() -> None:
    lines = [line[:81] for line in Path(sys.argv[1]).read_text().splitlines() if line[:1] not in "#"][:1000]
    assert all(ferz_sudoku(line) == ortools_sudoku(line) for line in lines[:20])
    print("| Job | ferz | CP-SAT | Ratio |\n| --- | --: | --: | --: |")
    report("Import, s", import_seconds("ferz"), import_seconds("ortools.sat.python.cp_model"))
    report("Installed, MB", megabytes("ferz"), megabytes("ortools"))
    report(
        f"Build {SIZE:,} variables and short sums, s",
        seconds(lambda: short_sums(model := ferz.Model(), model.int_var)),
        seconds(lambda: short_sums(model := cp_model.CpModel(), model.new_int_var)),
    )
    for size in (SIZE, 10 * SIZE):
        ours, theirs = ferz.Model(), cp_model.CpModel()
        jobs = long_sum(ours, ours.int_var, size), long_sum(theirs, theirs.new_int_var, size)
        report(f"`sum()` of {size:,} terms, s", *map(seconds, jobs))
    report(f"List the solutions of {QUEENS}-queens, s", seconds(ferz_queens), seconds(ortools_queens))
    report(
        f"Build {len(lines):,} sudokus, and prove each unique, s",
        seconds(lambda: [ferz_sudoku(line) for line in lines]),
        seconds(lambda: [ortools_sudoku(line) for line in lines]),
    )


if __name__ == "__main__":
    main()
