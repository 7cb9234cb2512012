"""What the questions give back."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ._native import Drawing, Expr, Values

if TYPE_CHECKING:
    from ._native import _Dimensions

_BRIEF = reprlib.Repr()
_BRIEF.maxlist, _BRIEF.maxdict, _BRIEF.maxstring = 12, 12, 120


class Stopped(TimeoutError):
    """A count, a listing, a sample or a new puzzle was stopped before it was complete."""


class Progress(NamedTuple):
    """Where the search for the best solution stands. `goal` counts from 0."""

    seconds: float
    goal: int
    objective: float | None
    bound: float | None


class Solution:
    """A value for each variable.

    `solution[x]` reads an expression, or a name. An array gives a NumPy array, a series or a data frame another,
    a dict a dict, and any other collection a list. A solution also serves as an `answer` or a `start`.
    """

    def __init__(self, values: Values | dict[str, Any], draw: Callable[[Solution], str], objective: Any = None) -> None:
        self._values, self._draw = values, draw
        self.objective: Any = objective
        """Its objective, or a list of one for each goal, if it comes from optimising."""

    def __getitem__(self, key: Any) -> Any:
        values = self._values
        if isinstance(key, str):
            return _as_array(values[key]) if isinstance(values, dict) else _entry(values, key)
        if isinstance(values, dict):
            raise TypeError("the variables of a MiniZinc model are read by name")
        if isinstance(key, Expr) or not isinstance(key, Iterable):
            return values.read([key])[0]
        if isinstance(key, Mapping):
            return {name: self[item] for name, item in key.items()}
        if hasattr(key, "iloc") and hasattr(key, "map"):
            return key.map(self.__getitem__)
        if hasattr(key, "ravel") and hasattr(key, "shape"):
            import numpy as np

            return np.array(values.read(key.ravel().tolist()) or np.empty(0, int)).reshape(key.shape)
        return [self[item] for item in key]

    def keys(self) -> list[str]:
        """The names of the variables."""
        if isinstance(self._values, dict):
            return [name for name in self._values if name not in ("_indices", "_defined")]
        return self._values.names()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def to_dict(self) -> dict[str, Any]:
        """The values by name, in a form that `json` can save, and that is an answer too."""
        if isinstance(self._values, dict):
            return dict(self._values)
        entries = ((name, *self._values.entry(name)) for name in self.keys())
        return {name: nest(list(map(bool, flat)) if truths else flat, shape) for name, flat, truths, shape in entries}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Solution) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(repr(self.to_dict()))

    def svg(self) -> str:
        """A picture: each array as a grid, below a Gantt chart of any tasks. Notebooks show it by themselves."""
        return self._draw(self)

    def _repr_svg_(self) -> str:
        return self.svg()

    def __repr__(self) -> str:
        values, names = self.to_dict(), self.keys()
        shown = {name: values[name] for name in names[: _BRIEF.maxdict]}
        return f"Solution({_fields(shown)}{', ...' if len(names) > len(shown) else ''})"


class _Answer:
    """What has a solution at most, and reads as that."""

    status: str
    solution: Solution | None = None
    stopped: str | None = None
    """Why the search ended early, if it did."""
    stats: dict[str, float]
    """The search's effort: `seconds`, `nodes`, `failures`, `propagations`, `restarts` and `conflicts`."""

    def __getitem__(self, key: Any) -> Any:
        """The value of an expression or a name in `solution`."""
        if self.solution is None:
            raise ValueError(f"there is no solution to read: the status is {self.status!r}")
        return self.solution[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.solution.keys() if self.solution else [])


class Result(_Answer):
    """What `solve` found. It is true if it has a solution, and `result[x]` reads that."""

    status: Literal["optimal", "feasible", "infeasible", "unknown"] = "unknown"
    """Only a model with an objective is ever `optimal`."""
    objective: Any = None
    """A number, or with several goals a list."""
    bound: Any = None
    """No solution is better than this."""
    proved: Any = None
    """For each goal, whether it is proved optimal."""
    precision: Any = None
    """How near to the optimum the objective is sure to be, if some of its numbers had to be rounded."""

    def __bool__(self) -> bool:
        return self.solution is not None

    def _repr_svg_(self) -> str | None:
        return self.solution.svg() if self.solution else None

    def __repr__(self) -> str:
        shown = {name: getattr(self, name) for name in ("status", "objective", "bound", "stopped", "solution")}
        return f"Result({_fields({name: value for name, value in shown.items() if value is not None})})"


class Verdict(_Answer):
    """What `check`, `repair`, `hint` or `generate` found. Its fields are those of the command line's JSON.

    One that does not apply is `None`, or empty. `str` gives the verdict in words.
    """

    solutions: list[Solution]
    differences: list[str]
    """The variables in which two solutions differ."""
    clash: list[str]
    """The rules and the given values that cannot all hold."""
    broken: list[str]
    """What an answer breaks."""
    redundant: list[str]
    drop: list[str]
    """The rules to give up."""
    changes: list[dict[str, Any]]
    """Each has a `variable`, and its values `from` and `to`."""
    variable: str | None = None
    value: Any = None
    because: list[str]
    """What forces that variable to have that value."""
    steps: list[dict[str, Any]]
    """Each has a `variable`, its `value`, `because` and a `level`."""
    grade: int | None = None
    givens: dict[str, Any]
    """A new puzzle, with `None` for a blank. It serves as an `answer`."""
    on: list[str]
    objective: Any = None
    precision: Any = None
    cost: float | None = None
    minimal: bool | None = None
    """Whether each part of a clash, a reason or a puzzle is needed, which a stopped search may not have shown."""
    optimal: bool | None = None
    """Whether no cheaper repair exists."""

    def __init__(self, fields: dict[str, Any], drawing: Drawing | None) -> None:
        self.solutions, self.differences, self.clash, self.broken, self.redundant = [], [], [], [], []
        self.drop, self.changes, self.because, self.steps, self.givens, self.on = [], [], [], [], {}, []
        vars(self).update(fields)
        self.solutions = self.solutions or ([self.solution] if self.solution else [])
        self.solution = next(iter(self.solutions), None)
        self._found, self._drawing = [name for name in fields if not name.startswith("solution")], drawing

    def svg(self) -> str | None:
        """A picture, with differences, changes and hints marked. Notebooks show it by themselves."""
        return self._drawing.svg() if self._drawing else None

    def _repr_svg_(self) -> str | None:
        return self.svg()

    def __bool__(self) -> bool:
        raise TypeError(f"a verdict is neither true nor false; compare its `status`, which is {self.status!r}")

    def __str__(self) -> str:
        return self._drawing.text() if self._drawing else self.status

    def __repr__(self) -> str:
        return f"Verdict({_fields({name: getattr(self, name) for name in self._found})})"


def nest(flat: list[Any], dimensions: _Dimensions) -> Any:
    """Values in reading order as nested lists, or as dicts along a dimension that has labels."""
    if not dimensions:
        return flat[0]
    (length, labels), inner = dimensions[0], dimensions[1:]
    step = math.prod(size for size, _ in inner)
    parts = [nest(flat[at * step : (at + 1) * step], inner) for at in range(length)] if inner else flat
    return parts if labels is None else dict(zip(labels, parts, strict=True))


def _entry(values: Values, name: str) -> Any:
    flat, are_truths, dimensions = values.entry(name)
    if not dimensions:
        return bool(flat[0]) if are_truths else flat[0]
    import numpy as np

    return np.array(flat, dtype=bool if are_truths else np.int64).reshape([length for length, _ in dimensions])


def _as_array(value: Any) -> Any:
    """MiniZinc's JSON in Python's terms: a member of an enum is its name, a set a set, and an array a NumPy array."""
    value = _untagged(value)
    if not isinstance(value, list):
        return value
    import numpy as np

    cells = np.array(value, dtype=object)
    is_numeric = all(isinstance(cell, int | float) for cell in cells.flat)
    return np.array(value) if is_numeric else cells


def _untagged(value: Any) -> Any:
    match value:
        case {"e": name, **rest} if not rest:
            return name
        case {"c": constructor, "e": argument, **rest} if not rest:
            return f"{constructor}({_untagged(argument)})"
        case {"set": list(parts), **rest} if not rest:
            runs = (range(part[0], part[1] + 1) if isinstance(part, list) else [_untagged(part)] for part in parts)
            return {member for run in runs for member in run}
        case dict():
            return {name: _untagged(field) for name, field in value.items()}
        case list():
            return [_untagged(item) for item in value]
    return value


def _fields(values: Mapping[str, Any]) -> str:
    return ", ".join(
        f"{name}={value!r}" if isinstance(value, Solution) else f"{name}={_BRIEF.repr(value)}"
        for name, value in values.items()
    )
