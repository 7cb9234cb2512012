#!/usr/bin/env python3
"""Compare ferz with PyVRP on tours and deliveries, in the format of VRPLIB.

    cargo build --release
    pip install pyvrp
    benches/versus_pyvrp.py FILE.vrp...

ferz gets a plain MiniZinc model from benches/routes, and two threads. Flattening is timed apart.
PyVRP has one thread, since it can use no more. Both get the same rounded distances, and a fleet
of a quarter more vehicles than the goods need, or than PyVRP's plan uses. With --customers, only
the first so many are served.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyvrp
import vrplib
from pyvrp.stop import MaxRuntime

BENCHES = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Problem:
    """Place 0 is the depot. Without windows, all times are 0. A tour has no demands."""

    distance: list[list[int]]
    demand: list[int]
    capacity: int
    windows: list[list[int]]
    service: int


def read(path: Path, customers: int) -> Problem:
    fields = vrplib.read_instance(path, compute_edge_weights=False)
    points = fields["node_coord"][: customers + 1].tolist()
    distance = [[round(math.dist(a, b)) for b in points] for a in points]
    demand = [int(it) for it in fields.get("demand", [0] * len(points))[: len(points)]]
    windows = fields.get("time_window", [[0, 0]] * len(points))[: len(points)]
    return Problem(distance, demand, int(fields.get("capacity", 0)),
                   [[int(it) for it in window] for window in windows], int(fields.get("service_time", 0)))


def with_pyvrp(problem: Problem, limit: float) -> tuple[int | None, int]:
    """The cost of its plan, if it has one, and the vehicles that it uses."""
    model = pyvrp.Model()
    places = [model.add_location(0, 0) for _ in problem.demand]
    timed = problem.windows[0][1] > 0
    windows: list[dict[str, Any]] = [{"tw_early": a, "tw_late": b} if timed else {} for a, b in problem.windows]
    model.add_depot(places[0], **windows[0])
    for place, demand, window in list(zip(places, problem.demand, windows, strict=True))[1:]:
        model.add_client(place, delivery=demand, service_duration=problem.service, **window)
    model.add_vehicle_type(len(places) if any(problem.demand) else 1, problem.capacity, **windows[0])
    for source, row in zip(places, problem.distance, strict=True):
        for target, length in zip(places, row, strict=True):
            model.add_edge(source, target, length, length)
    result = model.solve(MaxRuntime(limit), display=False)
    return int(result.cost()) if result.is_feasible() else None, result.best.num_routes()


def with_ferz(ferz: Path, problem: Problem, vehicles: int, limit: float) -> tuple[int | None, float, float]:
    """The cost of its plan, if it has one, and the seconds to flatten and then to a first plan."""
    data: dict[str, object] = {"customers": len(problem.demand) - 1, "distance": problem.distance}
    model = "tour.mzn"
    if any(problem.demand):
        earliest, latest = zip(*problem.windows, strict=True)
        data |= {"vehicles": vehicles, "capacity": problem.capacity, "service": problem.service,
                 "demand": problem.demand, "earliest": earliest, "latest": latest}
        model = "fleet.mzn"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "data.json").write_text(json.dumps(data))
        subprocess.run([ferz, "minizinc", "install", "--dir", folder], check=True, capture_output=True)
        start = time.monotonic()
        subprocess.run(["minizinc", "--solver", folder / "ferz.msc", "-c", "--no-output-ozn", "--fzn",
                        folder / "flat.fzn", BENCHES / "routes" / model, folder / "data.json"], check=True)
        flattening = time.monotonic() - start
        run = subprocess.run([ferz, "solve", folder / "flat.fzn", "--threads=2", f"--time-limit={limit}s", "--stats"],
                             check=False, capture_output=True, text=True)
    if run.returncode not in (0, 3):
        sys.exit(run.stderr)
    stats = dict(line.split(": ", 1) for line in run.stderr.splitlines() if ": " in line)
    if stats.get("objective", "none") == "none":
        return None, flattening, math.inf
    return int(stats["objective"]), flattening, float(stats["seconds_to_first"])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--ferz", type=Path, default=BENCHES.parent / "target/release/ferz", help="the binary")
    parser.add_argument("--time-limit", type=float, default=10, help="seconds for each run")
    parser.add_argument("--customers", type=int, default=sys.maxsize - 1, help="the most to serve")
    arguments = parser.parse_args()

    ratios = []
    print(f"{'instance':14} {'PyVRP':>9} {'ferz':>9} {'excess':>7} {'flatten':>8} {'first plan':>10}")
    for path in arguments.files:
        problem = read(path, arguments.customers)
        theirs, used = with_pyvrp(problem, arguments.time_limit)
        vehicles = math.ceil(1.25 * max(used, sum(problem.demand) / max(problem.capacity, 1)))
        ours, flattening, first = with_ferz(arguments.ferz.absolute(), problem, vehicles, arguments.time_limit)
        excess = "-"
        if ours and theirs:
            ratios.append(ours / theirs)
            excess = f"{ours / theirs - 1:.1%}"
        print(f"{path.stem:14} {theirs or '-':>9} {ours or '-':>9} {excess:>7} {flattening:7.1f}s {first:9.2f}s", flush=True)
    if ratios:
        print(f"Where both have a plan, ferz's costs {statistics.fmean(ratios):.3f} times PyVRP's, in the mean")
    return 0


if __name__ == "__main__":
    sys.exit(main())
