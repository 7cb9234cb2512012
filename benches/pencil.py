#!/usr/bin/env python3
"""Time the proof that published pencil puzzles have one solution.

    cargo build --release --bins --examples
    pip install ortools
    benches/pencil.py CORPUS/puzzlekit-dataset

Each puzzle is checked through its model in benches/pencil, with MiniZinc's time. Each Slitherlink is also
checked by the tutorial's program in Rust, and by CP-SAT with `add_circuit`, of which only the solving is timed.
All run on one thread. The status is 1 unless every run finds the puzzle unique, and all find the same loop.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ortools.sat.python import cp_model

ROOT = Path(__file__).resolve().parent.parent
SIZES = {
    "Slitherlink": ["10 10", "10 18", "20 36"],
    "Hitori": ["12 12", "17 17", "20 20"],
    "Nurikabe": ["10 10", "10 18"],
}
BLANK = -1

Grid = list[list[int]]
Point = tuple[int, int]


@dataclass(frozen=True)
class Result:
    seconds: float
    is_unique: bool
    across: Grid | None
    """The horizontal lines of a Slitherlink's loop, which determine the others."""


def puzzles(dataset: Path, kind: str, size: str, count: int) -> list[tuple[str, Grid]]:
    """Some puzzles of a size, evenly spread by name."""
    entries = json.loads((dataset / "assets/data" / kind / f"{kind}_dataset.json").read_text())["data"]
    found = []
    for name, entry in sorted(entries.items()):
        head, *rows = entry["problem"].replace("-", str(BLANK)).strip().splitlines()
        cells = [row.split() for row in rows]
        is_plain = all(cell.lstrip("-").isdigit() for row in cells for cell in row)
        if head.split()[:2] == size.split() and is_plain and entry["solution"]:
            found.append((name, [[int(cell) for cell in row] for row in cells]))
    return found[:: max(1, len(found) // count)][:count]


def check(command: list[str | Path], limit: float, text: str = "") -> Result:
    options = ["--format=json", "--threads=1", f"--time-limit={limit}s"]
    start = time.monotonic()
    out = subprocess.run([*command, *options], input=text, capture_output=True, text=True, check=False).stdout
    seconds, verdict = time.monotonic() - start, json.loads(out or "{}")
    is_unique = verdict.get("status") == "unique"
    return Result(seconds, is_unique, verdict["solutions"][0].get("across") if is_unique else None)


def with_minizinc(build: Path, kind: str, clue: Grid, limit: float) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "puzzle.json")
        data.write_text(json.dumps({"rows": len(clue), "columns": len(clue[0]), "clue": clue}))
        return check([build / "ferz", "check", ROOT / f"benches/pencil/{kind.lower()}.mzn", data], limit)


def with_rust(build: Path, clue: Grid, limit: float) -> Result:
    text = "".join(" ".join("." if cell == BLANK else str(cell) for cell in row) + "\n" for row in clue)
    return check([build / "examples/pencil", "check", "slitherlink"], limit, text)


def with_cp_sat(clue: Grid, limit: float) -> Result:
    height, width, model = len(clue), len(clue[0]), cp_model.CpModel()
    points = [(r, c) for r in range(height + 1) for c in range(width + 1)]
    number = {point: at for at, point in enumerate(points)}
    arcs = [(at, at, model.new_bool_var("")) for at in number.values()]
    lines: dict[tuple[Point, Point], cp_model.IntVar] = {}
    for r, c in points:
        for end in [(r, c + 1), (r + 1, c)]:
            if end in number:
                forth, back, line = (model.new_bool_var("") for _ in range(3))
                arcs += [(number[r, c], number[end], forth), (number[end], number[r, c], back)]
                model.add(forth + back == line)
                lines[(r, c), end] = line
    model.add_circuit(arcs)
    for r, row in enumerate(clue):
        for c, count in enumerate(row):
            first, last, others = (r, c), (r + 1, c + 1), [(r, c + 1), (r + 1, c)]
            if count != BLANK:
                model.add(sum(lines[first, other] + lines[other, last] for other in others) == count)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, limit
    if solver.solve(model) != cp_model.OPTIMAL:
        return Result(solver.wall_time, False, None)
    across = [[solver.value(lines[(r, c), (r, c + 1)]) for c in range(width)] for r in range(height + 1)]
    seconds = solver.wall_time
    model.add_bool_or([~line if solver.value(line) else line for line in lines.values()])
    is_unique = solver.solve(model) == cp_model.INFEASIBLE
    return Result(seconds + solver.wall_time, is_unique, across)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dataset", type=Path, help="a checkout of SmilingWayne/puzzlekit-dataset")
    parser.add_argument("--build", type=Path, default=ROOT / "target/release", help="the binaries' folder")
    parser.add_argument("--each", type=int, default=3, help="puzzles of each size")
    parser.add_argument("--time-limit", type=float, default=10, help="seconds for each run")
    arguments = parser.parse_args()
    build, limit = arguments.build, arguments.time_limit

    times: dict[str, list[float]] = defaultdict(list)
    faults = 0
    for kind, sizes in SIZES.items():
        for name, clue in (one for size in sizes for one in puzzles(arguments.dataset, kind, size, arguments.each)):
            results = {"MiniZinc": with_minizinc(build, kind, clue, limit)}
            if kind == "Slitherlink":
                results |= {"Rust": with_rust(build, clue, limit), "CP-SAT": with_cp_sat(clue, limit)}
            first = results["MiniZinc"]
            is_sound = all(one.is_unique and one.across == first.across for one in results.values())
            faults += not is_sound
            for way, result in results.items():
                times[f"{kind}, {way}"].append(result.seconds)
            cells = (f"{way} {result.seconds:.3f} s" for way, result in results.items())
            print(f"{kind:12}{name:12}", *cells, "" if is_sound else "FAULT", sep="  ", flush=True)
    for job, seconds in times.items():
        print(f"{job}: {statistics.geometric_mean(seconds):.3f} s in the geometric mean, {max(seconds):.2f} s at most")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
