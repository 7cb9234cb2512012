"""Models that are built in Python, and models that are read from MiniZinc."""

from __future__ import annotations

import json
import math
import operator
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ._native import Builder, Call, Expr, Values
from ._questions import Answer, Questions
from ._results import Result, Solution, Verdict, nest

if TYPE_CHECKING:
    from ._arrays import Array
    from ._native import _Many

Path: TypeAlias = str | os.PathLike[str]
Shape: TypeAlias = int | Iterable[Any]


class Model(Builder, Questions):
    """Variables, constraints and goals, and the questions about them.

    A question is about the model as it then is, and leaves it unchanged. A method that raises an error adds nothing.
    """

    def int_vars(self, shape: Shape, lower: _Many, upper: _Many, name: str | None = None) -> Array:
        """An array of integer variables from `lower` to `upper`, both included. Each bound may be an array.

        `shape` is a length, or a tuple of them. In place of a length it takes labels, such as a data frame's index.
        They name the variables, as in `start[paint]`, and match an answer's values and a series of bounds to them.
        As in NumPy, a list or an array of integers has lengths.
        """
        return self._variables(shape, lower, upper, name, False)

    def bool_vars(self, shape: Shape, name: str | None = None) -> Array:
        """An array of Boolean variables. `shape` is as for `int_vars`."""
        return self._variables(shape, 0, 1, name, True)

    def _variables(self, shape: Shape, lower: Any, upper: Any, name: str | None, are_truths: bool) -> Array:
        import numpy as np

        from ._arrays import Array

        is_lengths = isinstance(shape, list | np.ndarray) and np.asarray(shape).dtype.kind in "iu"
        parts: Any = shape if isinstance(shape, tuple) or is_lengths else [shape]
        dimensions = [_dimension(part) for part in parts]
        lengths = [size if isinstance(size, int) else len(size) for size in dimensions]
        lower, upper = _aligned(lower, dimensions), _aligned(upper, dimensions)
        lower, upper = (np.broadcast_to(bound, lengths) if np.ndim(bound) else bound for bound in (lower, upper))
        variables = self._array(dimensions, lower, upper, name, are_truths)
        return np.fromiter(variables, dtype=object, count=len(variables)).reshape(lengths).view(Array)

    @staticmethod
    def from_minizinc(path: Path, data: Mapping[str, Any] | Path | Sequence[Path] | None = None) -> MiniZincModel:
        """A `.mzn` or `.fzn` model. `data` has the parameters by name, or is one or more data files.

        A `.mzn` model needs the `minizinc` program, and is flattened for each question.
        """
        return MiniZincModel(path, data)

    def _call(self, verb: str, words: list[str], answer: Answer | None, on: Any, clues: Any, assume: Any) -> Call:
        if not isinstance(assume, Mapping):
            assume = {f"assumption {number}: {part!r}": part for number, part in enumerate(_leaves(assume), 1)}
        text = None if answer is None else _json(self._by_name(_values(answer)))
        # The file's name only passes for a model, and this one takes its place.
        return Call(
            self, list(assume.items()), [verb, "model.fzn", *words], None, text, self._names(on), self._names(clues)
        )

    def _by_name(self, answer: Mapping[Any, Any]) -> dict[str, Any]:
        named, singles = {}, dict[str, dict[int, Any]]()
        for key, value in answer.items():
            if isinstance(key, Expr):
                name, number = self._locate(key)
                singles.setdefault(name, {})[number] = value
            elif hasattr(value, "iloc") and any(labels for _, labels in self._dimensions(key)):
                named[key] = _labelled(value)
            else:
                named[key] = value
        for name, values in singles.items():
            if name in named:
                raise ValueError(f"the answer gives `{name}` both by name and by its variables")
            dimensions = self._dimensions(name)
            count = math.prod(length for length, _ in dimensions)
            named[name] = nest([values.get(number) for number in range(count)], dimensions)
        return named

    def _names(self, chosen: Any) -> list[str]:
        names, numbers = [], dict[str, set[int]]()
        for item in _leaves(chosen):
            if isinstance(item, str):
                names.append(item)
            else:
                name, number = self._locate(item)
                numbers.setdefault(name, set()).add(number)
        for name, found in numbers.items():
            if len(found) < math.prod(length for length, _ in self._dimensions(name)):
                raise ValueError(f"`on` and `clues` take whole arrays, but this is only a part of `{name}`")
        return [*names, *numbers]

    def _draw(self, solution: Solution) -> str:
        assert isinstance(solution._values, Values)
        return solution._values.svg()

    def __repr__(self) -> str:
        variables, constraints, goals = self._size()
        return f"Model(variables={variables}, constraints={constraints}, goals={goals})"


class MiniZincModel(Questions):
    """A model in a file, with the questions of a `Model`. Its variables go by name."""

    def __init__(self, path: Path, data: Mapping[str, Any] | Path | Sequence[Path] | None = None) -> None:
        from ._commands import introduce

        files = [] if data is None or isinstance(data, Mapping) else list(_leaves(data))
        self._files = [os.path.abspath(file) for file in (path, *files)]
        self._data = _json(data) if isinstance(data, Mapping) and data else None
        for file in self._files:
            os.stat(file)
        extension = os.path.splitext(path)[1].lower()
        if extension not in (".mzn", ".fzn"):
            raise ValueError(f"{path}: a model is a .mzn or .fzn file")
        if extension == ".mzn":
            introduce()

    def _call(self, verb: str, words: list[str], answer: Answer | None, on: Any, clues: Any, assume: Any) -> Call:
        if list(_leaves(assume)):
            raise TypeError("a MiniZinc model takes no `assume`; give `check` an answer, or the model more data")
        text = None if answer is None else _json(_values(answer))
        return Call(None, [], [verb, *self._files, *words], self._data, text, list(_leaves(on)), list(_leaves(clues)))

    def _draw(self, solution: Solution) -> str:
        # Solving does not name the variables, since that takes time.
        return self.check(solution).svg() or ""

    def __repr__(self) -> str:
        return f"MiniZincModel({self._files[0]!r})"


def _dimension(part: Any) -> int | list[str]:
    if isinstance(part, str):
        raise TypeError(f"a shape is made of lengths or of lists of labels, but has {part!r}")
    if isinstance(part, Iterable):
        labels = [str(label) for label in part]
        if len(set(labels)) < len(labels):
            raise ValueError("the labels of a dimension must differ")
        return labels
    if not 0 <= operator.index(part) < 2**63:
        raise ValueError(f"an array cannot have the length {part}")
    return operator.index(part)


def _labelled(values: Any) -> dict[str, Any]:
    """A dict or a series by its labels, or a data frame by those of its rows and then its columns."""
    rows = values.T if hasattr(values, "columns") else values
    return {str(label): _labelled(value) if hasattr(value, "items") else value for label, value in rows.items()}


def _aligned(bounds: Any, dimensions: list[int | list[str]]) -> Any:
    """Bounds that have labels, in the order of an array's."""
    if not hasattr(bounds, "items") or not dimensions or isinstance(dimensions[0], int):
        return bounds
    by_label = _labelled(bounds)
    for label in dimensions[0]:
        if label not in by_label:
            raise ValueError(f"the bounds have no label {label!r}")
    rows = [_aligned(by_label[label], dimensions[1:]) for label in dimensions[0]]
    # One bound for a row holds all along it.
    for _ in dimensions[1:] if rows and not isinstance(rows[0], Iterable) else []:
        rows = [[row] for row in rows]
    return rows


def _leaves(nested: Any) -> Iterable[Any]:
    if isinstance(nested, Iterable) and not isinstance(nested, str):
        for part in nested.to_numpy() if hasattr(nested, "to_numpy") else nested:
            yield from _leaves(part)
    elif nested is not None:
        yield nested


def _values(answer: Answer) -> Mapping[Any, Any]:
    if isinstance(answer, Result | Verdict):
        if answer.solution is None:
            raise ValueError(f"that result has no solution: its status is {answer.status!r}")
        answer = answer.solution
    if isinstance(answer, Solution):
        return answer.to_dict()
    if not isinstance(answer, Mapping):
        raise TypeError(f"an answer maps names or variables to values, but is of type `{type(answer).__name__}`")
    return answer


def _json(values: Mapping[str, Any]) -> str:
    def plain(value: Any) -> Any:
        if isinstance(value, set | frozenset | range):
            return {"set": sorted(value)}
        if hasattr(value, "__array__"):
            return value.__array__().tolist()
        if hasattr(value, "as_integer_ratio"):
            return float(value)
        raise TypeError(f"a value of type `{type(value).__name__}` can be neither data nor part of an answer")

    try:
        return json.dumps(dict(values), default=plain, allow_nan=False, ensure_ascii=False)
    except ValueError as error:
        raise ValueError(f"data and answers take no nan or inf, and a blank is `None`: {error}") from None
