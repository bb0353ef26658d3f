"""Writing many rows at once. The ORM spends several times longer on each than the database does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

from ledger.tenancy import current_merchant_id

T = TypeVar("T")

# Under SQLite's limit on the values in one statement.
BATCH = 900


def batches(values: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch


def insert_rows(model: type[models.Model], rows: Iterable[Mapping[str, Any]]) -> None:
    """Inserts for the current merchant. Rows map column names to plain values and dates."""
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    defaults = {f.attname: f.get_db_prep_save(f.get_default(), connection) for f in fields}
    defaults["merchant_id"] = current_merchant_id()
    values = (tuple((defaults | dict(row)).values()) for row in rows)
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, defaults))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        else:
            statement = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(defaults))})"
            for batch in batches(values, 5000):
                cursor.executemany(statement, batch)


def save_fields(instances: Sequence[models.Model], names: Sequence[str]) -> None:
    """Like `bulk_update`, without its one CASE expression for each row and field."""
    if not instances:
        return
    meta, quote = instances[0]._meta, connection.ops.quote_name
    fields = [field for field in meta.concrete_fields if field.name in names]
    assignments = ", ".join(f"{quote(field.attname)} = %s" for field in fields)
    statement = f"UPDATE {quote(meta.db_table)} SET {assignments} WHERE id = %s"
    with connection.cursor() as cursor:
        database = cursor.db
        rows = [
            [*(f.get_db_prep_save(getattr(row, f.attname), database) for f in fields), row.pk]
            for row in instances
        ]
        cursor.executemany(statement, rows)
