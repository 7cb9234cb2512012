"""The `ferz` and `fzn-ferz` commands."""

import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from . import _native


def ferz() -> NoReturn:
    _run(_native.run_ferz)


def fzn_ferz() -> NoReturn:
    _run(_native.run_fzn_ferz)


def _run(command: Callable[[list[str]], int]) -> NoReturn:
    # The command handles Ctrl-C itself, unless it was started to ignore it.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    _native.set_command(os.path.realpath(sys.argv[0]))
    # It has written all its output, and may leave threads running.
    os._exit(command(sys.argv))


def introduce() -> None:
    """Tells the library where the `ferz` command is, which MiniZinc starts to talk to it."""
    from importlib import metadata

    files = [str(file.locate()) for file in metadata.files("ferz") or [] if file.name in ("ferz", "ferz.exe")]
    if not files or not os.path.isfile(files[0]):
        raise FileNotFoundError("a MiniZinc model needs the `ferz` command, which this installation of ferz lacks")
    _native.set_command(os.path.realpath(files[0]))
