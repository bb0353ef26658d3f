"""Database triggers that refuse changes to any model marked `append_only`."""

from typing import Any

from django.apps import apps
from django.db import connections

_POSTGRES_FUNCTION = """
    CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN RAISE EXCEPTION 'this table is append-only' USING ERRCODE = '23000'; END $$
"""
_TRIGGER = {
    "postgresql": (
        "CREATE OR REPLACE TRIGGER {table}_no_{event} BEFORE {event} ON {table} "
        "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
    ),
    "sqlite": (
        "CREATE TRIGGER IF NOT EXISTS {table}_no_{event} BEFORE {event} ON {table} "
        "BEGIN SELECT RAISE(ABORT, 'this table is append-only'); END"
    ),
}
EVENTS = {"postgresql": ("update", "delete", "truncate"), "sqlite": ("update", "delete")}


def append_only_tables() -> list[str]:
    return [m._meta.db_table for m in apps.get_models() if getattr(m, "append_only", False)]


def install_triggers(*, using: str = "default", **signal_arguments: Any) -> None:
    """Runs after every migration, since SQLite drops a table's triggers when it is remade."""
    connection = connections[using]
    tables = set(append_only_tables()) & set(connection.introspection.table_names())
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRES_FUNCTION)
        for table in sorted(tables):
            for event in EVENTS[connection.vendor]:
                cursor.execute(_TRIGGER[connection.vendor].format(table=table, event=event))
