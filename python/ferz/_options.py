"""The options that every question takes, and how they reach the verbs."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from datetime import timedelta
from numbers import Real
from typing import Any, TypedDict


class Options(TypedDict, total=False):
    """How to search. Each has the name and the values of an option of the command line, and `None` is its default."""

    time_limit: float | timedelta | None
    """In seconds."""
    threads: int | None
    """By default, one for each core. A finished search gives the same answer on any number."""
    seed: int | None
    var_order: str | None
    value_order: str | None
    restarts: str | None
    propagation: str | None
    all_different: str | None
    kernel: str | None
    learning: bool | None
    presolve: bool | None
    free_search: bool | None
    fixed_search: bool | None
    workers: Sequence[str] | None
    without: Sequence[str] | None
    memory: int | str | None
    """For counting and sampling: bytes, or a size such as `"200MB"`."""


# No search lasts a century, and the clock can add that much.
_FOREVER = 3e9


def arguments(options: Mapping[str, Any], own: Mapping[str, Any]) -> list[str]:
    """The words for some `Options`, and for the options of one verb alone."""
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option `{name}`; those of the search are {', '.join(Options.__annotations__)}")
    words = []
    for name, value in {**options, **own}.items():
        flag = "--" + name.replace("_", "-")
        if name in ("learning", "presolve") and isinstance(value, bool):
            value = "on" if value else "off"
        elif name == "time_limit" and value is not None:
            seconds = value.total_seconds() if isinstance(value, timedelta) else amount(name, value)
            value = f"{math.ceil(amount(name, seconds) * 1e9)}ns" if seconds < _FOREVER else None
        if value is True:
            words.append(flag)
        elif isinstance(value, list | tuple | set):
            words += [f"{flag}={item}" for item in value]
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


def amount(name: str, value: object) -> float:
    """A number from 0 up."""
    if not isinstance(value, Real):
        raise TypeError(f"`{name}` takes a number, but is {value!r}")
    if not float(value) >= 0:
        raise ValueError(f"`{name}` takes a number from 0 up, but is {value!r}")
    return float(value)


def reworded(message: str) -> str:
    """A verb's message, with each option named as it is in Python."""
    return re.sub(r"(?<![\w-])--([a-z][a-z-]*)(?: <[^>]*>)?", lambda found: found[1].replace("-", "_"), message)
