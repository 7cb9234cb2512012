#!/usr/bin/env python3
"""Compare ferz with Gecode on MiniZinc models, each under its own search.

    cargo build --release
    benches/versus_gecode.py FOLDER_OR_MODEL...

Folders are searched for models. A model that needs data runs once for each .dzn or .json file in
or below its folder. Each solver flattens with its own library, untimed, and then runs on one
thread; the figure is its least CPU time, reading included. The status is 1 if answers conflict,
if ferz fails, or if nothing was compared. Needs Debian's `minizinc` and `flatzinc` packages.
"""

import argparse
import json
import os
import re
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

VARS, BOOLS, INTS = "array[int] of var int", "array[int] of var bool", "array[int] of int"
MATRIX = "array[int, int] of int"

# Debian's Gecode library predates MiniZinc's `fzn_` predicates, so that all-different, table and
# lex are decomposed without a word. Each entry joins one of those to Gecode's own propagator:
# its parameters, the propagator, and what that takes, as (type, expression) if it differs.
Parameters = dict[str, str]
NATIVE: dict[str, tuple[Parameters, str, list[tuple[str, str]] | None]] = {
    "all_different_int": ({"x": VARS}, "all_different_int", None),
    "increasing_int": ({"x": VARS}, "increasing_int", None),
    "nvalue": ({"n": "var int", "x": VARS}, "nvalue", None),
    "lex_less_int": ({"x": VARS, "y": VARS}, "array_int_lt", None),
    "lex_lesseq_int": ({"x": VARS, "y": VARS}, "array_int_lq", None),
    "lex_less_bool": ({"x": BOOLS, "y": BOOLS}, "array_bool_lt", None),
    "lex_lesseq_bool": ({"x": BOOLS, "y": BOOLS}, "array_bool_lq", None),
    "cumulative": ({"s": VARS, "d": VARS, "r": VARS, "b": "var int"}, "cumulatives", None),
    "global_cardinality": ({"x": VARS, "v": INTS, "n": VARS}, "global_cardinality", None),
    "table_int": ({"x": VARS, "t": MATRIX}, "table_int", [(VARS, "x"), (INTS, "array1d(t)")]),
    "circuit": ({"x": VARS}, "circuit", [("int", "min(index_set(x))"), (VARS, "x")]),
    "inverse": (
        {"f": VARS, "g": VARS},
        "inverse_offsets",
        [(VARS, "f"), ("int", "min(index_set(g))"), (VARS, "g"), ("int", "min(index_set(f))")],
    ),
    "bin_packing_load": (
        {"load": VARS, "bin": VARS, "w": INTS},
        "bin_packing_load",
        [(VARS, "load"), (VARS, "bin"), (INTS, "w"), ("int", "min(index_set(load))")],
    ),
    "regular": (
        {"x": VARS, "q": "int", "s": "int", "d": MATRIX, "q0": "int", "f": "set of int"},
        "regular",
        [(VARS, "x"), ("int", "q"), ("int", "s"), (INTS, "array1d(d)"), ("int", "q0"),
         ("set of int", "f")],
    ),
}

TIMEOUT, ERROR = "timeout", "error"
FLATTEN_SECONDS = 120
# Below this a run is mostly the start of a process, and its ratio is left out of the mean.
SHORTEST_SECONDS = 0.05


@dataclass(frozen=True)
class Result:
    answer: str  # "sat", "unsat", the optimum, TIMEOUT or ERROR
    seconds: float = 0.0
    failures: str = "-"


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False,
                          timeout=FLATTEN_SECONDS)
    if done.returncode != 0:
        raise subprocess.SubprocessError(done.stderr.strip())
    return done.stdout


def install_gecode(folder: Path) -> Path:
    """Write a solver configuration under which Gecode uses its global propagators."""
    library = folder / "gecode"
    library.mkdir()
    share = Path(json.loads(output_of("minizinc", "--config-dirs"))["mznStdlibDir"])
    for builtins in (share / "gecode").glob("redefinitions*.mzn"):
        shutil.copy(builtins, library)
    for name, (parameters, native, arguments) in NATIVE.items():
        arguments = arguments or [(kind, parameter) for parameter, kind in parameters.items()]
        declared = ", ".join(f"{kind}: a{at}" for at, (kind, _) in enumerate(arguments))
        taken = ", ".join(f"{kind}: {parameter}" for parameter, kind in parameters.items())
        passed = ", ".join(expression for _, expression in arguments)
        (library / f"fzn_{name}.mzn").write_text(
            f"predicate gecode_{native}({declared});\n"
            f"predicate fzn_{name}({taken}) = gecode_{native}({passed});\n"
        )
    configuration = folder / "gecode.msc"
    configuration.write_text(json.dumps({
        "id": "rs.ferz.peer", "name": "Gecode", "version": "6", "mznlib": library.name,
        "executable": shutil.which("fzn-gecode"),
    }))
    return configuration


def instances(paths: list[Path], solver: Path) -> Iterator[list[Path]]:
    """Each model, with a data file if it needs one. Files that are only included are skipped."""
    for path in paths:
        for model in sorted(path.rglob("*.mzn")) if path.is_dir() else [path]:
            if not re.search(rb"(^|;)\s*(solve|include)\b", model.read_bytes(), re.MULTILINE):
                continue
            try:
                needs = output_of("minizinc", "--solver", solver, "--model-interface-only", model)
            except subprocess.SubprocessError as error:
                print(f"skipped {model}: {error}", file=sys.stderr)
                continue
            data = sorted(p for p in model.parent.rglob("*") if p.suffix in (".dzn", ".json"))
            if not json.loads(needs)["input"]:
                yield [model]
            elif data:
                yield from ([model, file] for file in data)
            else:
                print(f"skipped {model}: it needs data", file=sys.stderr)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def solve(solver: Path, flat: Path, objective: str | None, limit: int) -> Result:
    command = [json.loads(solver.read_text())["executable"], "-s", flat]

    def limit_cpu() -> None:  # CPU time, so that a busy machine causes no time-outs
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    before = cpu_seconds()
    done = subprocess.run(command, capture_output=True, text=True, check=False, preexec_fn=limit_cpu)
    seconds, out = cpu_seconds() - before, done.stdout
    if done.returncode == -signal.SIGXCPU:
        return Result(TIMEOUT, seconds)
    if done.returncode == 0 and "=====UNSATISFIABLE=====" in out:
        answer = "unsat"
    elif done.returncode != 0 or ("==========" if objective else "----------") not in out:
        print(done.stderr.strip(), file=sys.stderr)
        answer = ERROR
    else:
        answer = re.findall(rf"^{objective} = (.*);", out, re.MULTILINE)[-1] if objective else "sat"
    failures = re.search(r"failures=(\d+)", out)
    return Result(answer, seconds, failures[1] if failures else "-")


def measure(solver: Path, files: list[Path], limit: int, rounds: int) -> Result:
    flat = solver.with_suffix(".fzn")
    try:
        output_of("minizinc", "--solver", solver, "--compile", "--no-output-ozn", "--fzn", flat,
                  *files)
    except subprocess.SubprocessError as error:
        print(error, file=sys.stderr)
        return Result(ERROR)
    # An alias shows the objective, which the model need not print.
    text, objective = flat.read_text(), None
    if goal := re.search(r"\b(?:minimize|maximize) ([\w-]+);\s*\Z", text):
        objective = "compared_objective"
        alias = f"var int: {objective} :: output_var = {goal[1]};\n"
        flat.write_text(re.sub(r"^(?=constraint |solve )", alias, text, count=1, flags=re.MULTILINE))
    results = [solve(solver, flat, objective, limit)]
    while len(results) < rounds and results[-1].answer not in (TIMEOUT, ERROR):
        results.append(solve(solver, flat, objective, limit))
    return min(results, key=lambda result: result.seconds)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER_OR_MODEL")
    built = Path(__file__).resolve().parent.parent / "target/release/ferz"
    parser.add_argument("--ferz", type=Path, default=built, help="the binary, beside fzn-ferz")
    parser.add_argument("--time-limit", type=int, default=10, help="CPU seconds for each run")
    parser.add_argument("--rounds", type=int, default=1, help="runs of each solver")
    parser.add_argument("--list", type=Path, help="only these: a model and its data on each line, "
                        "within the first folder")
    arguments = parser.parse_args()
    for program in ("minizinc", "fzn-gecode", arguments.ferz):
        if not shutil.which(program):
            parser.error(f"cannot find {program}")
    for path in arguments.paths:
        if not path.exists():
            parser.error(f"cannot find {path}")

    ratios: list[float] = []
    agreed = faults = undecided = 0
    row = "{:40} {:>9} {:>8} {:>10} {:>9} {:>8} {:>10} {:>6} {}".format
    print(row("instance", "gecode", "seconds", "failures", "ferz", "seconds", "failures", "ratio", ""))
    with tempfile.TemporaryDirectory() as scratch:
        output_of(arguments.ferz.absolute(), "minizinc", "install", "--dir", scratch)
        solvers = [install_gecode(Path(scratch)), Path(scratch, "ferz.msc")]
        paths = [path.absolute() for path in arguments.paths]
        lines = arguments.list.read_text().splitlines() if arguments.list else []
        listed = [[paths[0] / name for name in line.split()] for line in lines]
        for files in listed or instances(paths, solvers[1]):
            theirs, ours = (
                measure(solver, files, arguments.time_limit, arguments.rounds) for solver in solvers)
            is_decided = {theirs.answer, ours.answer}.isdisjoint({TIMEOUT, ERROR})
            is_fault = ours.answer == ERROR or (is_decided and theirs.answer != ours.answer)
            faults += is_fault
            agreed += is_decided and not is_fault
            undecided += not is_decided and not is_fault
            # A run that timed out alone counts with the time that it used, which bounds the ratio.
            is_timed = not is_fault and theirs.answer != ERROR and (
                is_decided or theirs.answer != ours.answer)
            ratio = "-"
            if is_timed and max(theirs.seconds, ours.seconds) >= SHORTEST_SECONDS:
                ratios.append(max(theirs.seconds, 1e-3) / max(ours.seconds, 1e-3))
                ratio = f"{ratios[-1]:.2f}"
            cells = (cell for result in (theirs, ours)
                     for cell in (result.answer, f"{result.seconds:.3f}", result.failures))
            name = os.sep.join(file.stem for file in files)
            print(row(name, *cells, ratio, "FAULT" * is_fault), flush=True)
    print(f"{agreed} agree, {undecided} undecided, {faults} faults")
    if ratios:
        print(f"Gecode's time over ferz's, on {len(ratios)} instances long enough to time: "
              f"geometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}")
    return int(faults > 0 or agreed == 0)


if __name__ == "__main__":
    sys.exit(main())
