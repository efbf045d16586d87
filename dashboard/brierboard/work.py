"""Doing each piece of work once, and on several cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps
from typing import Any, TypeVar, cast

T = TypeVar("T")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# Each thread holds several temporary arrays as long as the records, so more would mostly add memory.
_THREADS = min(3, os.cpu_count() or 1)


def memo(keep: int = 1024) -> Callable[[F], F]:
    """Remember a function's latest results on its first argument, so that they are freed with it."""

    def decorate(function: F) -> F:
        @wraps(function)
        def remembering(owner: object, *args: Any) -> Any:
            results = vars(owner).setdefault(f"_memo {function.__module__}.{function.__qualname__}", {})
            try:
                return results[args]
            except KeyError:
                pass
            result = results[args] = function(owner, *args)
            for stale in list(results)[:-keep]:
                results.pop(stale, None)
            return result

        return cast(F, remembering)

    return decorate


def in_parallel(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Map on threads: NumPy and Arrow release the interpreter lock."""
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(function, items))
