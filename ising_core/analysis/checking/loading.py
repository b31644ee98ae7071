"""A user's reduction from ``file.py:function``, which only a command line may name."""

import inspect
import linecache
import re
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ising_core.analysis.checking.runs import Reduction
from ising_core.inputs import IsingError

USUAL_WORLDS = ("subgraph", "bonds")  # for a function whose name does not say
_ALGORITHMS = {"1": ("subgraph", "bonds"), "2": ("bonds", "subgraph")}


def split_name(name: str) -> tuple[Path, str]:
    """The file and the function."""
    file, _, function = name.rpartition(":")
    if not file or not function.isidentifier():
        raise IsingError(f"Name the file and the function, as in my_file.py:fn, not {name!r}.")
    if not Path(file).is_file():
        raise IsingError(f"There is no file {file}. Check its name, and the folder that you are in.")
    return Path(file).resolve(), function


def load_reduction(name: str) -> Reduction:
    """Run the file as it is now, and return the function."""
    path, function = split_name(name)
    linecache.checkcache(str(path))
    try:
        with _as_script(path.parent):
            names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        lines = [at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)]
        place = f" at line {lines[-1]}" if lines else ""
        raise IsingError(f"{path.name} failed to load{place}. {type(error).__name__}: {error}") from None
    if not callable(fn := names.get(function)):
        own = [key for key, value in names.items() if inspect.isfunction(value)]
        raise IsingError(f"{path.name} has no function {function}. It has: {', '.join(own) or 'none'}.")
    try:
        inspect.signature(fn).bind("model", "state", "coin")
    except (TypeError, ValueError):
        raise IsingError(f"{function} must take three arguments: (model, state, coin).") from None
    return fn


@contextmanager
def _as_script(folder: Path) -> Iterator[None]:
    """Let a file import its neighbours, and keep none of them, since they too may be edited."""
    loaded, setting = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        sys.dont_write_bytecode = setting
        for name in set(sys.modules) - loaded:
            if Path(getattr(sys.modules[name], "__file__", None) or "").parent == folder:
                del sys.modules[name]


def named_worlds(name: str) -> tuple[str, str] | None:
    """The source and the target, if the function's name gives them.

    >>> named_worlds("mine.py:my_bonds_to_spins"), named_worlds("mine.py:algorithm_2")
    (('bonds', 'spins'), ('bonds', 'subgraph'))
    """
    function = name.rpartition(":")[2].lower()
    if found := re.search(r"(spins|bonds|subgraph)_?(?:to|2)_?(spins|bonds|subgraph)", function):
        return found[1], found[2]
    found = re.search(r"alg(?:o|orithm)?_?([12])(?!\d)", function)
    return _ALGORITHMS[found[1]] if found else None
