"""A constraint solver that also checks, explains, repairs and counts.

>>> import ferz
>>> m = ferz.Model()
>>> x, y = m.int_var(1, 9, name="x"), m.int_var(1, 9, name="y")
>>> m.add(x * y == 12)
>>> m.add(x == y + 1)
>>> m.solve()[x]
4
"""

from typing import TYPE_CHECKING, Any

from ._model import MiniZincModel, Model
from ._native import VERSION as __version__
from ._native import (
    Expr,
    all_different,
    all_of,
    alternative,
    any_of,
    at_least,
    bin_packing,
    circuit,
    connected,
    cumulative,
    diffn,
    diffn_k,
    disjunctive,
    element,
    global_cardinality,
    inverse,
    lex_less,
    lex_less_eq,
    maximum,
    member,
    minimum,
    path,
    predicate,
    quotient,
    reachable,
    regular,
    remainder,
    span,
    subcircuit,
    table,
    tree,
    where,
    xor,
)
from ._options import Options
from ._results import Progress, Result, Solution, Stopped, Verdict

if TYPE_CHECKING:
    from ._arrays import Array, array
else:

    def __getattr__(name: str) -> Any:
        # NumPy takes longer to import than all the rest, and many models need none.
        if name not in ("Array", "array"):
            raise AttributeError(f"module 'ferz' has no attribute {name!r}")
        from . import _arrays

        return getattr(_arrays, name)


__all__ = [
    "Array",
    "Expr",
    "MiniZincModel",
    "Model",
    "Options",
    "Progress",
    "Result",
    "Solution",
    "Stopped",
    "Verdict",
    "__version__",
    "all_different",
    "all_of",
    "alternative",
    "any_of",
    "array",
    "at_least",
    "bin_packing",
    "circuit",
    "connected",
    "cumulative",
    "diffn",
    "diffn_k",
    "disjunctive",
    "element",
    "global_cardinality",
    "inverse",
    "lex_less",
    "lex_less_eq",
    "maximum",
    "member",
    "minimum",
    "path",
    "predicate",
    "quotient",
    "reachable",
    "regular",
    "remainder",
    "span",
    "subcircuit",
    "table",
    "tree",
    "where",
    "xor",
]
