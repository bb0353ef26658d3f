"""Every query runs inside a scope of merchants, or fails."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models.lookups import In
from django.db.models.sql.compiler import SQLCompiler

M = TypeVar("M", bound=models.Model)

_merchant_ids: ContextVar[frozenset[int] | None] = ContextVar("merchant_ids", default=None)


class UnscopedQuery(RuntimeError):
    pass


@contextmanager
def merchants_scope(merchant_ids: Iterable[int]) -> Iterator[None]:
    """For reading across the merchants that one person is a member of."""
    token = _merchant_ids.set(frozenset(merchant_ids))
    try:
        yield
    finally:
        _merchant_ids.reset(token)


def merchant_scope(merchant_id: int) -> AbstractContextManager[None]:
    return merchants_scope([merchant_id])


def current_merchant_id() -> int:
    merchant_ids = _merchant_ids.get()
    if merchant_ids is None or len(merchant_ids) != 1:
        raise UnscopedQuery("This needs the scope of exactly one merchant.")
    return next(iter(merchant_ids))


class _InScope(In):  # type: ignore[type-arg]  # generic in the stubs only
    """`IN`, but SQLite is told that it rules out few rows.

    Otherwise it reads all of a merchant's rows by that index, rather than a few by a better one.
    """

    lookup_name = "in_scope"

    def as_sqlite(self, compiler: SQLCompiler, connection: BaseDatabaseWrapper) -> tuple[str, Any]:
        condition, params = self.as_sql(compiler, connection)
        return f"likely({condition})", params


models.BigIntegerField.register_lookup(_InScope)
models.ForeignKey.register_lookup(_InScope)


class ScopedManager(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        merchant_ids = _merchant_ids.get()
        if merchant_ids is None:
            raise UnscopedQuery(f"{self.model.__name__} was queried outside a merchant's scope.")
        return super().get_queryset().filter(merchant_id__in_scope=merchant_ids)

    def across_merchants(self) -> models.QuerySet[M]:
        """The explicit way across, for finding out whose scope to enter."""
        return super().get_queryset()
