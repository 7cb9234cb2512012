"""NumPy arrays of expressions."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._native import Expr, all_of, any_of, maximum, minimum


def _implies(condition: Any, consequence: Any) -> Any:
    return condition.implies(consequence) if isinstance(condition, Expr) else any_of(not condition, consequence)


def _not(truth: Any) -> Any:
    return not truth if isinstance(truth, bool | np.bool_) else ~truth


# NumPy's own versions of these would ask each expression for its truth value.
_FUNCTIONS: dict[np.ufunc, Callable[..., Any]] = {
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.maximum: maximum,
    np.minimum: minimum,
    np.logical_and: all_of,
    np.logical_or: any_of,
    np.logical_xor: operator.xor,
    np.logical_not: _not,
    np.invert: _not,
}
_UFUNCS = {ufunc: np.frompyfunc(function, ufunc.nin, 1) for ufunc, function in _FUNCTIONS.items()}


class Array(np.ndarray[tuple[int, ...], np.dtype[np.object_]]):
    """A NumPy array of expressions. Comparing it gives an array of constraints, which `Model.add` takes.

    `sum`, `max`, `min`, `all`, `any` and `@` give expressions.
    """

    # pandas then leaves an operator between a series and an array to this class.
    __pandas_priority__ = 5000
    __array_priority__ = 5000.0

    if TYPE_CHECKING:

        def __eq__(self, other: Any, /) -> "Array": ...  # type: ignore[override]
        def __ne__(self, other: Any, /) -> "Array": ...  # type: ignore[override]
        def __lt__(self, other: Any, /) -> "Array": ...  # type: ignore[override]
        def __le__(self, other: Any, /) -> "Array": ...  # type: ignore[override]
        def __gt__(self, other: Any, /) -> "Array": ...  # type: ignore[override]
        def __ge__(self, other: Any, /) -> "Array": ...  # type: ignore[override]
        def __add__(self, other: Any, /) -> "Array": ...
        def __radd__(self, other: Any, /) -> "Array": ...
        def __sub__(self, other: Any, /) -> "Array": ...
        def __rsub__(self, other: Any, /) -> "Array": ...
        def __mul__(self, other: Any, /) -> "Array": ...
        def __rmul__(self, other: Any, /) -> "Array": ...
        def __and__(self, other: Any, /) -> "Array": ...
        def __or__(self, other: Any, /) -> "Array": ...
        def __invert__(self) -> "Array": ...
        def __getitem__(self, key: Any, /) -> Any: ...

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            options["out"] = tuple(map(_plain, options["out"]))
        if ufunc in _UFUNCS:
            options.pop("dtype", None)
        is_plain = options.get("out") is None and options.get("where", True) is True and "initial" not in options
        if method == "reduce" and ufunc in (np.maximum, np.minimum, np.logical_and, np.logical_or) and is_plain:
            return _reduce(_FUNCTIONS[ufunc], np.asarray(inputs[0]), options.get("axis", 0), options.get("keepdims"))
        return _view(getattr(_UFUNCS.get(ufunc, ufunc), method)(*map(_plain, inputs), **options))

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        return _view(super().__array_function__(function, types, arguments, options))

    def implies(self, consequence: Any) -> "Array":
        """For each element, the constraint that its `consequence` holds whenever it does."""
        return array(np.frompyfunc(_implies, 2, 1)(_plain(self), _plain(consequence)))

    def only_if(self, condition: Any) -> "Array":
        """For each element, the constraint that it holds whenever its `condition` does."""
        return array(condition).implies(self)


def array(expressions: Any) -> Array:
    """An `Array` of the expressions in nested lists, another array, a series or a data frame."""
    return np.array(expressions, dtype=object).view(Array)


def broadcast(name: str, expr: Expr, other: Any, is_right: bool) -> Array:
    """Applies an operator to an expression and each element of an array."""
    apply = _implies if name == "implies" else getattr(operator, name)
    operands = [np.array(expr, dtype=object), np.asarray(other)]
    return array(np.frompyfunc(apply, 2, 1)(*(operands[::-1] if is_right else operands)))


def _reduce(function: Callable[..., Any], values: NDArray[Any], axis: Any, keeps_dimensions: Any) -> Any:
    """Gives a function all its operands at once, since to fold them in pairs would nest deeply."""
    axes = np.atleast_1d(range(values.ndim) if axis is None else axis).tolist()
    last = np.moveaxis(values, axes, range(-len(axes), 0))
    result = np.empty(last.shape[: values.ndim - len(axes)], dtype=object)
    for index in np.ndindex(result.shape):
        result[index] = function(last[index])
    return _view(np.expand_dims(result, axes) if keeps_dimensions else result[()])


def _plain(value: Any) -> Any:
    return np.asarray(value) if isinstance(value, Array) or hasattr(value, "iloc") else value


def _view(value: Any) -> Any:
    return value.view(Array) if isinstance(value, np.ndarray) and value.dtype == object else value
