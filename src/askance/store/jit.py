"""Compiling kernels once, wherever there is room to keep them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from askance.store.home import home

_Function = TypeVar("_Function", bound=Callable[..., Any])
# An entry point for callers in C, or in Python, takes as long to compile as a small function.
_SHARED = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: _Function, **options: Any) -> _Function:
    """Cache beside the package or in the user's folders, else in Askance's, else not at all."""
    options |= {"nogil": True, **_SHARED}
    usual = numba.config.CACHE_DIR
    try:
        for folder in (usual, str(home() / "kernels")):
            numba.config.CACHE_DIR = folder
            with suppress(RuntimeError):  # Numba's word for "nowhere to write".
                return cast(_Function, numba.njit(cache=True, **options)(function))
    finally:
        numba.config.CACHE_DIR = usual
    return cast(_Function, numba.njit(**options)(function))


def hot(function: _Function) -> _Function:
    """A kernel that allocates nothing, and so need not count references to its arrays."""
    return kernel(function, _nrt=False)


def inlined(function: _Function) -> _Function:
    """A part of other kernels. Python cannot call it."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "_nrt": False, **_SHARED}
    return cast(_Function, numba.njit(**options)(function))
