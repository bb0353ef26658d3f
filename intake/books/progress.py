"""How far a long import has come, for whoever watches it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Watcher = Callable[[int, str], None]  # takes the percentage, and what is being done

_EVERY = 1000
_watcher: ContextVar[Watcher | None] = ContextVar("import_watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(percent: int, doing: str) -> None:
    if watcher := _watcher.get():
        watcher(percent, doing)


def counted(
    things: Iterable[T], total: int, *, doing: str, between: tuple[int, int]
) -> Iterator[T]:
    start, end = between
    for done, thing in enumerate(things):
        if done % _EVERY == 0:
            report(start + (end - start) * done // total, f"{doing}: {done:,} of {total:,}")
        yield thing
