#!/usr/bin/env python3
"""Compare ferz with OR-Tools CP-SAT on job shops, in the format of JSPLIB.

    cargo build --release
    pip install ortools
    benches/versus_cp_sat.py FILE...

Both may use every core. CP-SAT has eight workers, the fewest that run its whole portfolio, and
building its model is not timed. The status is 1 if a schedule beats a proved optimum.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from ortools.sat.python import cp_model


@dataclass(frozen=True)
class Result:
    makespan: int
    is_proved: bool
    seconds: float


def with_ferz(ferz: Path, shop: Path, limit: float) -> Result:
    command = [str(ferz), "solve", "job-shop", str(shop), "--format=jsonl", f"--time-limit={limit}s"]
    start = time.monotonic()
    out = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    seconds, best = time.monotonic() - start, json.loads(out.splitlines()[-1])
    return Result(best["objective"], best["optimal"], seconds)


def with_cp_sat(shop: Path, limit: float) -> Result:
    lines = [line.split("#")[0].split() for line in shop.read_text().splitlines()]
    _, *jobs = ([int(word) for word in line] for line in lines if line)
    horizon = sum(sum(job[1::2]) for job in jobs)
    model = cp_model.CpModel()
    makespan = model.new_int_var(0, horizon, "")
    machines: dict[int, list[cp_model.IntervalVar]] = {}
    for job in jobs:
        ready: cp_model.LinearExprT = 0
        for machine, length in zip(job[::2], job[1::2], strict=True):
            start = model.new_int_var(0, horizon, "")
            model.add(start >= ready)
            task = model.new_fixed_size_interval_var(start, length, "")
            machines.setdefault(machine, []).append(task)
            ready = start + length
        model.add(makespan >= ready)
    for tasks in machines.values():
        model.add_no_overlap(tasks)
    model.minimize(makespan)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 8, limit
    is_proved = solver.solve(model) == cp_model.OPTIMAL
    return Result(solver.value(makespan), is_proved, solver.wall_time)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shops", nargs="+", type=Path, metavar="FILE")
    built = Path(__file__).resolve().parent.parent / "target/release/ferz"
    parser.add_argument("--ferz", type=Path, default=built, help="the binary")
    parser.add_argument("--time-limit", type=float, default=20, help="seconds for each run")
    arguments = parser.parse_args()
    limit = arguments.time_limit

    rows: list[list[Result]] = []
    conflicts = 0
    print(f"{'shop':12} {'ferz':>15} {'CP-SAT':>15}")
    for shop in arguments.shops:
        row = [with_ferz(arguments.ferz.absolute(), shop, limit), with_cp_sat(shop, limit)]
        best = min(result.makespan for result in row)
        is_conflict = any(result.is_proved and result.makespan > best for result in row)
        conflicts += is_conflict
        cells = (f"{it.makespan:6}{' *'[it.is_proved]} {it.seconds:6.2f}s" for it in row)
        print(f"{shop.name:12}", *cells, "CONFLICT" * is_conflict, flush=True)
        rows.append(row)
    for name, results in zip(("ferz", "CP-SAT"), zip(*rows, strict=True), strict=True):
        mean = statistics.geometric_mean(it.seconds if it.is_proved else 2 * limit for it in results)
        print(f"{name}: {sum(it.is_proved for it in results)} of {len(rows)} proved (*), in "
              f"{mean:.2f} s in the geometric mean, with {2 * limit:g} s for any other")
    ratio = statistics.fmean(theirs.makespan / ours.makespan for ours, theirs in rows)
    print(f"CP-SAT's makespans are {ratio:.3f} times ferz's, in the mean")
    return int(conflicts > 0)


if __name__ == "__main__":
    sys.exit(main())
