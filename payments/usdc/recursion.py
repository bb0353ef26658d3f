import sys
from collections.abc import Iterator
from contextlib import contextmanager

_LIMIT = sys.getrecursionlimit()


@contextmanager
def keeping_the_recursion_limit() -> Iterator[None]:
    """For importing web3, which raises the whole process's limit to 100,000.

    A deeply nested email or JSON value would then overflow the stack, rather than be refused.
    """
    try:
        yield
    finally:
        sys.setrecursionlimit(_LIMIT)
