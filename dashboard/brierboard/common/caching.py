"""Doing each piece of work once, and on several cores."""

import weakref
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, wraps
from typing import Any, Generic, TypeVar, cast

T = TypeVar("T")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# Each thread holds several temporary arrays as long as the records, so more would mostly add memory.
# Three are quicker than two even on two cores, where an odd last task would leave one core idle.
_THREADS = 3
_LONGEST_SHARED = 5_000_000


def memo(keep: int = 1024) -> Callable[[F], F]:
    """Like `lru_cache`, but each first argument has a cache of its own, which is freed with it."""

    def decorate(function: F) -> F:
        slot = f"_memo {function.__module__}.{function.__qualname__}"

        @wraps(function)
        def remembering(owner: object, *args: Any, **named: Any) -> Any:
            if slot not in vars(owner):
                weak_owner = weakref.ref(owner)  # a cycle would hold its arrays until the next full collection
                cache = lru_cache(keep)(lambda *args, **named: function(weak_owner(), *args, **named))
                vars(owner).setdefault(slot, cache)
            return vars(owner)[slot](*args, **named)

        return cast(F, remembering)

    return decorate


class lazy_property(Generic[R]):
    """Like `cached_property`, which before Python 3.12 lets only one object at a time work its value out."""

    def __init__(self, compute: Callable[[Any], R]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, owner: object, kind: type | None = None) -> R:
        if owner is None:  # asked of the class, as `help` does
            return cast(R, self)
        value = vars(owner)[self._compute.__name__] = self._compute(owner)  # which hides this from now on
        return value


def in_parallel(function: Callable[[T], R], items: Iterable[T], *, length: int = 0) -> list[R]:
    """Map on threads: NumPy and Arrow release the interpreter lock.

    `length` is that of the function's temporary arrays. With very long ones, memory matters more than time.
    """
    items = list(items)
    if len(items) < 2 or length > _LONGEST_SHARED:
        return list(map(function, items))
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(function, items))
