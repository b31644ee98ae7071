"""How kernels are compiled and cached."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit

# Kernels allocate nothing, so they can do without reference counts, which cost more than a small sweep.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INSIDE_ONLY: dict[str, Any] = {"forceinline": True, "no_cpython_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on the first call, and keep the result on disk if there is anywhere to write it."""
    # Numba watches only a function's own file, but it names the cache after the function. With the
    # helpers' sources in that name, a change to any of them is a change of cache.
    function.__qualname__ += "_" + _fingerprint(Path(function.__code__.co_filename))
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the package nor the user's cache folder is writable
        return njit(**_OPTIONS)(function)


def helper(function: Callable[..., Any]) -> Any:
    """A piece of a kernel, compiled into its callers. Python cannot call it."""
    return njit(**_OPTIONS, **_INSIDE_ONLY)(function)


@cache
def _fingerprint(path: Path) -> str:
    """A digest of a module of kernels and of all those that it imports."""
    source = path.read_text(encoding="utf-8")
    imported = re.findall(r"^from ising_core\.kernels\.(\w+) import", source, re.MULTILINE)
    whole = source + "".join(_fingerprint(path.with_stem(name)) for name in imported)
    return hashlib.sha256(whole.encode()).hexdigest()[:12]
