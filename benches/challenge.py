#!/usr/bin/env python3
"""Compare ferz with another MiniZinc solver, such as Chuffed, under free search.

    cargo build --release
    benches/challenge.py benches/challenge-proof.txt CHECKOUT chuffed

Each line of the list names a model and its data, within CHECKOUT. The last argument is what
`minizinc --solver` takes. Each solver flattens with its own library, untimed, and runs on one
thread unless told. Points are the MiniZinc Challenge's: the better answer takes the instance's point, and
two finished runs divide it by their times. The status is 1 if two answers conflict.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# Below this a run is mostly the start of a process.
SHORTEST_SECONDS = 0.1


@dataclass(frozen=True)
class Result:
    value: int | None  # the objective, 0 if there is none, and None without a solution
    cost: float  # the same, so that less is better
    is_finished: bool
    seconds: float


def solve(solver: str, files: list[Path], limit: float, threads: int) -> Result:
    command = ["minizinc", "--solver", solver, "--free-search", "--statistics", "--json-stream",
               "--output-mode", "json", "--output-objective",
               "--solver-time-limit", str(round(1000 * limit)), *map(str, files)]
    command += ["--parallel", str(threads)] * (threads > 1)
    start = time.monotonic()
    out = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    seconds = time.monotonic() - start
    value, is_finished, facts, at = None, False, {}, 0
    while (at := out.find("{", at)) >= 0:
        message, at = json.JSONDecoder().raw_decode(out, at)
        if message["type"] == "solution":
            value = message["output"]["json"].get("_objective", 0)
        facts.update(message.get("statistics", {}))
        is_finished |= message.get("status") in ("OPTIMAL_SOLUTION", "UNSATISFIABLE")
    is_finished |= facts["method"] == "satisfy" and value is not None
    sign = -1 if facts["method"] == "maximize" else 1
    cost = float("inf") if value is None else sign * value
    return Result(value, cost, is_finished, max(seconds - facts["flatTime"], SHORTEST_SECONDS))


def points(ours: Result, theirs: Result) -> float:
    if ours.is_finished and theirs.is_finished:
        return theirs.seconds / (ours.seconds + theirs.seconds)
    first, second = ((not result.is_finished, result.cost) for result in (ours, theirs))
    return 0.5 if first == second else float(first < second)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("list", type=Path)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("solver")
    built = Path(__file__).resolve().parent.parent / "target/release/ferz"
    parser.add_argument("--ferz", type=Path, default=built, help="the binary, beside fzn-ferz")
    parser.add_argument("--time-limit", type=float, default=20, help="seconds for each run")
    parser.add_argument("--jobs", type=int, default=1, help="instances at once")
    parser.add_argument("--threads", type=int, default=1, help="for each run")
    arguments = parser.parse_args()
    limit, lines = arguments.time_limit, arguments.list.read_text().splitlines()

    rows: list[list[Result]] = []
    conflicts = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        install = [arguments.ferz.absolute(), "minizinc", "install", "--dir", scratch]
        subprocess.run(install, capture_output=True, check=True)
        solvers = [str(Path(scratch, "ferz.msc")), arguments.solver]

        def compare(line: str) -> list[Result]:
            files = [arguments.checkout / name for name in line.split()]
            return [solve(solver, files, limit, arguments.threads) for solver in solvers]

        print(f"{'instance':45} {'ferz':>21} {'the other':>21}")
        for line, row in zip(lines, pool.map(compare, lines), strict=True):
            best = min(result.cost for result in row)
            is_conflict = any(result.is_finished and result.cost > best for result in row)
            conflicts += is_conflict
            cells = (f"{it.value!s:>12}{' *'[it.is_finished]} {it.seconds:6.2f}s" for it in row)
            print(f"{line.split()[-1][-45:]:45}", *cells, "CONFLICT" * is_conflict, flush=True)
            rows.append(row)
    for name, results in zip(("ferz", "the other"), zip(*rows, strict=True), strict=True):
        mean = statistics.geometric_mean(it.seconds if it.is_finished else 2 * limit for it in results)
        print(f"{name}: {sum(it.is_finished for it in results)} of {len(rows)} finished (*), in "
              f"{mean:.2f} s in the geometric mean, with {2 * limit:g} s for any other")
    print(f"ferz has {statistics.fmean(points(*row) for row in rows):.0%} of the points")
    return int(conflicts > 0)


if __name__ == "__main__":
    sys.exit(main())
