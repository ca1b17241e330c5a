"""One way to compile an inner loop."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def compiled(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Compile on first use and cache on disk. The loop releases the GIL, so threads run it in parallel."""
    return cast(
        Callable[Parameters, Result], numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    )
