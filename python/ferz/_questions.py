"""The questions that any model answers. Each runs one of the command line's verbs, on a thread of its own."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import closing
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack, overload

from ._native import Call, Drawing
from ._options import Options, amount, arguments, reworded
from ._results import Progress, Result, Solution, Stopped, Verdict

if TYPE_CHECKING:
    from ._native import _Many

Answer: TypeAlias = Mapping[Any, Any] | Solution | Result | Verdict


class Run:
    """A verb that is running. It gives its events, and then knows how it ended."""

    def __init__(self, call: Call, draw: Callable[[Solution], str]) -> None:
        self.call, self.draw = call, draw
        self.drawings: list[Drawing] = []
        self.stopped: str | None = None
        self.stats: dict[str, float] = {}
        self._lines: list[bytes] = []
        self._news: list[Any] = []
        self._has_ended = False

    def lines(self) -> Iterable[bytes]:
        """The lines of JSON that are left. After Ctrl-C it can be called again, and may repeat some but loses none."""
        while self._lines or not self._has_ended:
            if self._lines:
                yield self._lines[-1]
                self._lines.pop()
            else:
                self._poll()

    def _poll(self) -> None:
        try:
            # Python looks for Ctrl-C when a call returns, by when this one has stored its result.
            self._news.extend(map(Call.poll, [] if self._news else [self.call]))
            if not self._news:
                raise RuntimeError("a predicate raised StopIteration")
        except Exception as error:
            # Nothing that the search says after a predicate has failed can be trusted.
            self._has_ended = True
            # An error with a frame of its own has come from the user's function.
            if not isinstance(error, ValueError) or error.__traceback__ and error.__traceback__.tb_next:
                raise
            raise ValueError(reworded(str(error))) from None
        events, notes, drawings, end = self._news[0]
        self._lines = events.splitlines()[::-1]
        self.drawings += drawings
        if end:
            (self.stopped, self.stats), self._has_ended = end, True
        self._news.clear()
        for note in notes:
            warnings.warn(reworded(note), stacklevel=5)

    def solution(self, values: Any, objective: Any = None) -> Solution:
        return Solution(self.call.values(values) if isinstance(values, list) else values, self.draw, objective)

    def require_complete(self, what: str) -> None:
        if self.stopped:
            raise Stopped(f"{what} is not complete: {self.stopped}")

    def close(self) -> None:
        self.call.close()


class Questions:
    """Every question takes `Options`. `assume` adds constraints for that question alone, which it may blame.

    `on` names the variables that make a solution; the others are then helpers. An answer or a start maps
    names or variables to values, with `None` for a blank.
    """

    last_result: Result | None = None
    """What the latest `solve` found, even if Ctrl-C or an exception in a callback ended it."""

    def _call(self, verb: str, words: list[str], answer: Answer | None, on: Any, clues: Any, assume: Any) -> Call:
        raise NotImplementedError

    def _draw(self, solution: Solution) -> str:
        raise NotImplementedError

    def _run(
        self,
        verb: str,
        options: Options,
        answer: Answer | None = None,
        on: Any = (),
        clues: Any = (),
        assume: Any = (),
        **own: Any,
    ) -> closing[Run]:
        if answer is not None:
            name = "start" if verb == "solve" else "answer"
            own[name] = name
        try:
            return closing(Run(self._call(verb, arguments(options, own), answer, on, clues, assume), self._draw))
        except ValueError as error:
            raise ValueError(reworded(str(error))) from None

    def solve(
        self,
        *,
        start: Answer | None = None,
        gap: float | None = None,
        on_solution: Callable[[Solution], object] | None = None,
        on_progress: Callable[[Progress], object] | None = None,
        assume: _Many = (),
        **options: Unpack[Options],
    ) -> Result:
        """Finds a solution, or the best one.

        `start` has values to try first, and `gap=0.02` stops within 2% of the bound. `on_solution` hears each better
        solution, and `on_progress` each better solution or bound. Either may raise `StopIteration` to end the search.
        Any other exception, Ctrl-C too, ends it and reaches the caller; `last_result` then has the best solution.
        """
        for callback in (on_solution, on_progress):
            if callback is not None and not callable(callback):
                raise TypeError(f"a callback must be a function, but is {callback!r}")
        own = {
            "gap": None if gap is None else f"{100 * amount('gap', gap):.12f}%",
            "progress": bool(on_solution or on_progress),
        }
        result = self.last_result = Result()
        result.stats = {}
        with self._run("solve", options, start, (), (), assume, **own) as run:
            try:
                _follow(run, result, on_solution, on_progress)
            except BaseException as error:
                run.call.cancel()
                _follow(run, result, None, None)
                if not isinstance(error, StopIteration):
                    if result.solution:
                        error.add_note("The best solution so far is in the model's `last_result`.")
                    raise
        return result

    def solutions(
        self,
        *,
        limit: int | None = None,
        all_optimal: bool = False,
        on: Any = (),
        assume: _Many = (),
        **options: Unpack[Options],
    ) -> Generator[Solution, None, None]:
        """Lists the solutions as they are found; with an objective, each better one, or with `all_optimal` the best.

        The search runs only a little ahead of the loop, and ends with it. At the time limit it raises `Stopped`.
        """
        with self._run("solve", options, None, on, (), assume, all=True, limit=limit, all_optimal=all_optimal) as run:
            yield from _listed(run)

    def sample(
        self, k: int, *, all_optimal: bool = False, on: Any = (), assume: _Many = (), **options: Unpack[Options]
    ) -> list[Solution]:
        """Draws `k` solutions, each uniformly and independently, by the `seed`. Without solutions the list is empty."""
        if k == 0:
            return []
        with self._run("solve", options, None, on, (), assume, sample=k, all_optimal=all_optimal) as run:
            return list(_listed(run))

    def count(
        self,
        *,
        limit: int | None = None,
        all_optimal: bool = False,
        on: Any = (),
        assume: _Many = (),
        **options: Unpack[Options],
    ) -> int:
        """The number of solutions, however large, or `limit` if there are that many. At the time limit it raises `Stopped`."""
        from decimal import Decimal

        with self._run("count", options, None, on, (), assume, limit=limit, all_optimal=all_optimal) as run:
            # `int` refuses a text of thousands of digits.
            events = [json.loads(line, parse_int=Decimal) for line in run.lines()]
            run.require_complete("the count")
        return int(events[0]["count"] if isinstance(events[0], dict) else events[0])

    def check(
        self,
        answer: Answer | None = None,
        *,
        redundant: bool = False,
        on: Any = (),
        assume: _Many = (),
        **options: Unpack[Options],
    ) -> Verdict:
        """Says whether there are `none`, a `unique` solution or `several`; and if none, which rules `clash`.

        An `answer` is `valid` or `invalid`, or if it has blanks, `completable` or `uncompletable`.
        `redundant` also finds each rule that a unique solution does not need.
        """
        return _verdicts(self._run("check", options, answer, on, (), assume, redundant=redundant))[0]

    def repair(
        self,
        answer: Answer | None = None,
        *,
        keep: str | Iterable[str] = (),
        weight: Mapping[str, float] | None = None,
        moves: int | None = None,
        on: Any = (),
        assume: _Many = (),
        **options: Unpack[Options],
    ) -> Verdict:
        """Finds the fewest rules to `drop`, or the fewest and smallest `changes` to an `answer`, and at most `moves`.

        `keep` names rules or variables to leave alone, and `weight` gives others a cost. In a name, `*` is any text.
        """
        kept = [keep] if isinstance(keep, str) else list(keep)
        weights = [f"{pattern}={amount('weight', cost)}" for pattern, cost in dict(weight or {}).items()]
        running = self._run("repair", options, answer, on, (), assume, keep=kept, weight=weights, moves=moves)
        return _verdicts(running)[0]

    def hint(
        self,
        answer: Answer | None = None,
        *,
        all: bool = False,
        on: Any = (),
        assume: _Many = (),
        **options: Unpack[Options],
    ) -> Verdict:
        """Finds a blank `variable` whose `value` is forced, and why; or with `all`, the `steps` to the end, and a `grade`."""
        return _verdicts(self._run("hint", options, answer, on, (), assume, all=all))[0]

    @overload
    def generate(
        self,
        *,
        count: None = None,
        clues: Any = (),
        on: Any = (),
        symmetric: bool = False,
        grade: int | None = None,
        **options: Unpack[Options],
    ) -> Verdict: ...

    @overload
    def generate(
        self,
        *,
        count: int,
        clues: Any = (),
        on: Any = (),
        symmetric: bool = False,
        grade: int | None = None,
        **options: Unpack[Options],
    ) -> list[Verdict]: ...

    def generate(
        self,
        *,
        count: int | None = None,
        clues: Any = (),
        on: Any = (),
        symmetric: bool = False,
        grade: int | None = None,
        **options: Unpack[Options],
    ) -> Verdict | list[Verdict]:
        """Makes a puzzle, by the `seed`: `givens` of the `clues` that leave one solution, with none to spare.

        Its status is `generated`, or else `none` or `unknown`. With a `count` it gives a list of different ones,
        which is shorter only if there are no more, and raises `Stopped` at the time limit.
        """
        found = _verdicts(
            self._run("generate", options, None, on, clues, count=count, symmetric=symmetric, grade=grade)
        )
        if count is None:
            return found[0]
        if found[-1].stopped:
            raise Stopped(f"the list of puzzles is not complete: {found[-1].stopped}")
        return [puzzle for puzzle in found if puzzle.status == "generated"]


def _follow(
    run: Run,
    result: Result,
    on_solution: Callable[[Solution], object] | None,
    on_progress: Callable[[Progress], object] | None,
) -> None:
    for line in run.lines():
        event = json.loads(line)
        if "progress" in event:
            if on_progress:
                on_progress(Progress(**event["progress"]))
        elif "solution" in event:
            result.solution = run.solution(event["solution"], event.get("objective"))
            result.status, result.objective = "feasible", event.get("objective")
            result.bound, result.precision = event.get("bound"), event.get("precision")
            if on_solution:
                on_solution(result.solution)
        else:
            result.status, result.bound, result.proved = event["status"], event.get("bound"), event.get("proved")
    result.stopped, result.stats = run.stopped, run.stats


def _listed(run: Run) -> Iterable[Solution]:
    for line in run.lines():
        event = json.loads(line)
        if "solution" in event:
            yield run.solution(event["solution"], event.get("objective"))
    run.require_complete("the list of solutions")


def _verdicts(running: closing[Run]) -> list[Verdict]:
    with running as run:
        records = [json.loads(line) for line in run.lines()]
    verdicts = []
    for number, fields in enumerate(records or [{"status": "unknown"}]):
        if "solution" in fields:
            fields["solution"] = run.solution(fields["solution"])
        if "solutions" in fields:
            fields["solutions"] = [run.solution(values) for values in fields["solutions"]]
        verdict = Verdict({"status": "generated", **fields}, run.drawings[number] if records else None)
        verdict.stopped, verdict.stats = run.stopped, run.stats
        verdicts.append(verdict)
    return verdicts
