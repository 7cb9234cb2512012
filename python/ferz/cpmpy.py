"""ferz as a solver of CPMpy. Importing this module makes `model.solve(solver="ferz")` work."""

from __future__ import annotations

import operator
import time
from collections.abc import Callable, Iterable
from typing import Any, Self

from cpmpy.expressions.core import BoolVal, Expression
from cpmpy.expressions.globalconstraints import DirectConstraint
from cpmpy.expressions.utils import is_any_list
from cpmpy.expressions.variables import NegBoolView, _NumVarImpl
from cpmpy.solvers.solver_interface import ExitStatus, SolverInterface, SolverStatus
from cpmpy.solvers.utils import SolverLookup
from cpmpy.transformations.decompose_global import decompose_in_tree, decompose_objective
from cpmpy.transformations.get_variables import get_variables
from cpmpy.transformations.negation import push_down_negation
from cpmpy.transformations.normalize import toplevel_list
from cpmpy.transformations.safening import no_partial_functions, safen_objective

import ferz
from ferz._arrays import _implies, _not


def _has_floats(objective: Any) -> bool:
    return getattr(objective, "name", None) == "floatsum"


def _ends(starts: list[Any], durations: list[Any], ends: Any) -> list[Any]:
    """What CPMpy asks of each task, apart from its resource."""
    sums = [start + duration == end for start, duration, end in zip(starts, durations, ends or [], strict=False)]
    return [*sums, *(duration >= 0 for duration in durations)]


def _cumulative(starts: list[Any], durations: list[Any], *rest: Any) -> Any:
    *ends, demands, capacity = rest
    facts = _ends(starts, durations, ends[0] if ends else None)
    return [facts, [demand >= 0 for demand in demands], ferz.cumulative(starts, durations, demands, capacity)]


def _no_overlap(starts: list[Any], durations: list[Any], ends: Any = None) -> Any:
    return [_ends(starts, durations, ends), ferz.disjunctive(starts, durations)]


def _regular(variables: list[Any], transitions: Any, start: Any, accepting: Any) -> Any:
    numbers: dict[Any, int] = {}

    def state(name: Any) -> int:
        return numbers.setdefault(name, len(numbers))

    numbered = [(state(source), value, state(target)) for source, value, target in transitions]
    return ferz.regular(variables, state(start), numbered, [state(name) for name in accepting])


# These may stand anywhere.
_NESTED: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "alldifferent": ferz.all_different,
    "div": ferz.quotient,
    "element": lambda array, index: ferz.element(index, array),
    "indomain": ferz.member,
    "lex_less": ferz.lex_less,
    "lex_lesseq": ferz.lex_less_eq,
    "max": ferz.maximum,
    "min": ferz.minimum,
    "mod": ferz.remainder,
    "mul": operator.mul,
    "pow": operator.pow,
    "table": ferz.table,
    "xor": ferz.xor,
}
# CPMpy decomposes these where they are nested.
_POSTED: dict[str, Callable[..., Any]] = {
    "circuit": lambda *successors: ferz.circuit(successors),
    "cumulative": _cumulative,
    "gcc": ferz.global_cardinality,
    "inverse": ferz.inverse,
    "no_overlap": _no_overlap,
    "regular": _regular,
}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
    "and": ferz.all_of,
    "or": ferz.any_of,
    "not": _not,
    "->": _implies,
    "sum": lambda *terms: sum(terms),
    "wsum": lambda weights, terms: sum(map(operator.mul, weights, terms)),
    "sub": operator.sub,
    "-": operator.neg,
    **_NESTED,
    **_POSTED,
}
_STATUSES = {
    "optimal": ExitStatus.OPTIMAL,
    "feasible": ExitStatus.FEASIBLE,
    "infeasible": ExitStatus.UNSATISFIABLE,
    "unknown": ExitStatus.UNKNOWN,
}


class CPM_ferz(SolverInterface):  # type: ignore[misc]
    """The solver class. `solve` and `solveAll` take `ferz.Options`, and `native_model` is a `ferz.Model`."""

    supported_global_constraints = frozenset({*_NESTED, *_POSTED})
    supported_reified_global_constraints = frozenset(_NESTED)

    @staticmethod
    def supported() -> bool:
        return True

    @staticmethod
    def version() -> str:
        return ferz.__version__

    def __init__(self, cpm_model: Any = None, subsolver: None = None) -> None:
        self._model = ferz.Model()
        self._start: dict[ferz.Expr, Any] = {}
        self._assumed: list[Any] | None = None
        self.objective_: Any = None
        super().__init__(name="ferz", cpm_model=cpm_model, subsolver=subsolver)

    @property
    def native_model(self) -> ferz.Model:
        return self._model

    def solver_var(self, cpm_var: Any) -> Any:
        if isinstance(cpm_var, NegBoolView):
            return ~self.solver_var(cpm_var._bv)
        if not isinstance(cpm_var, _NumVarImpl):
            return self._translate(cpm_var)
        if cpm_var.name not in self._varmap:
            model, name = self._model, cpm_var.name
            is_truth = cpm_var.is_bool()
            self._varmap[name] = model.bool_var(name) if is_truth else model.int_var(cpm_var.lb, cpm_var.ub, name)
        return self._varmap[cpm_var.name]

    def _translate(self, expr: Any) -> Any:
        if isinstance(expr, _NumVarImpl):
            return self.solver_var(expr)
        if isinstance(expr, BoolVal):
            return bool(expr.value())
        if isinstance(expr, DirectConstraint):
            return expr.callSolver(self, ferz)
        if is_any_list(expr):
            return [self._translate(part) for part in expr]
        if not isinstance(expr, Expression):
            return expr.item() if hasattr(expr, "item") else expr
        arguments = self._translate(expr.args)
        constraint = _OPERATORS[expr.name](*arguments)
        if expr.name == "gcc" and expr.closed:
            return [constraint, [ferz.member(variable, arguments[1]) for variable in arguments[0]]]
        return constraint

    def transform(self, cpm_expr: Any) -> list[Any]:
        constraints = push_down_negation(no_partial_functions(toplevel_list(cpm_expr)))
        return list(decompose_in_tree(constraints, **self._support()))

    def _support(self) -> dict[str, Any]:
        return {
            "supported": self.supported_global_constraints,
            "supported_reified": self.supported_reified_global_constraints,
            "csemap": self._csemap,
        }

    def add(self, cpm_expr: Any) -> Self:
        get_variables(cpm_expr, collect=self.user_vars)
        self._model.add(self._translate(self.transform(cpm_expr)))
        return self

    __add__ = add

    def objective(self, expr: Any, minimize: bool = True) -> None:
        if _has_floats(expr):
            weights, variables, constant = expr.components(allow_negbool=True)
            self.user_vars.update(get_variables(variables))
            goal = sum(map(operator.mul, weights.tolist(), self._translate(variables)), constant)
        else:
            get_variables(expr, collect=self.user_vars)
            safe, conditions = safen_objective(expr)
            plain, definitions = decompose_objective(safe, **self._support())
            self._model.add(self._translate(self.transform(conditions + definitions)))
            goal = self._translate(plain)
        (self._model.minimize if minimize else self._model.maximize)(goal)
        self.objective_ = expr

    def has_objective(self) -> bool:
        return self.objective_ is not None

    def solution_hint(self, cpm_vars: Iterable[Any], vals: Iterable[Any]) -> None:
        self._start = {}
        for variable, value in zip(ferz.array(cpm_vars).flat, ferz.array(vals).flat, strict=True):
            given: Any = variable
            if isinstance(given, NegBoolView):
                self._start[self.solver_var(given._bv)] = not value
            else:
                self._start[self.solver_var(given)] = value

    def solve(
        self,
        time_limit: float | None = None,
        assumptions: Iterable[Any] | None = None,
        display: Any = None,
        **options: Any,
    ) -> bool:
        """Solves the model with the `assumptions` true. `display` is shown at each better solution."""
        started, assumed = self._begin(time_limit), [] if assumptions is None else list(assumptions)
        self.user_vars.update(get_variables(assumed))
        self.solver_vars(list(self.user_vars))
        result = self._model.solve(
            time_limit=time_limit,
            start=self._start or None,
            assume=self._translate(assumed),
            on_solution=None if display is None else lambda solution: self._show(solution, display),
            **options,
        )
        self._take(result.solution)
        self._assumed = assumed if result.status == "infeasible" else None
        self._end(_STATUSES[result.status], started)
        return bool(result)

    def solveAll(
        self,
        display: Any = None,
        time_limit: float | None = None,
        solution_limit: int | None = None,
        call_from_model: bool = False,
        **options: Any,
    ) -> int:
        """Shows each solution, or each optimal one, and gives their number."""
        started, count, is_complete = self._begin(time_limit), 0, True
        self._take(None)
        shown = self.solver_vars(list(self.user_vars))
        # Without variables of the user's there is one solution at most, whatever the helpers do.
        limit = solution_limit if shown else 1
        options.update(limit=limit, all_optimal=self.has_objective(), on=shown, time_limit=time_limit)
        try:
            for solution in self._model.solutions(**options):
                self._show(solution, display)
                count += 1
        except ferz.Stopped:
            is_complete = False
        if is_complete and count != solution_limit:
            self._end(ExitStatus.OPTIMAL if count else ExitStatus.UNSATISFIABLE, started)
        else:
            self._end(ExitStatus.FEASIBLE if count else ExitStatus.UNKNOWN, started)
        return count

    def get_core(self) -> list[Any]:
        """A minimal set of the last `solve`'s assumptions that leaves no solution."""
        if self._assumed is None:
            raise ValueError("there is a core only after `solve` has shown that there is no solution")
        rules = {f"assumption {number}": literal for number, literal in enumerate(self._assumed)}
        clash = self._model.check(assume={name: self._translate(literal) for name, literal in rules.items()}).clash
        return [rules[name] for name in clash if name in rules]

    def _begin(self, time_limit: float | None) -> float:
        if time_limit is not None and time_limit <= 0:
            raise ValueError("the time limit must be positive")
        return time.perf_counter()

    def _end(self, status: Any, started: float) -> None:
        self.cpm_status = SolverStatus(self.name)
        self.cpm_status.exitstatus = status
        self.cpm_status.runtime = self.cpm_status.solve_time = time.perf_counter() - started

    def _take(self, solution: ferz.Solution | None) -> None:
        for variable in self.user_vars:
            variable._value = None if solution is None else solution[self.solver_var(variable)]
        objective = None if solution is None else solution.objective
        # CPMpy reads the value of a sum of floats from the sum itself.
        self.objective_value_ = None if _has_floats(self.objective_) else objective

    def _show(self, solution: ferz.Solution, display: Any) -> None:
        self._take(solution)
        self.print_display(display)


_others = SolverLookup.base_solvers
SolverLookup.base_solvers = classmethod(lambda cls: [*_others(), ("ferz", CPM_ferz)])
