"""Seconds for plain Django to build and bulk-insert rows of ten columns and two indexes."""

import sys
import time
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import django
from django.conf import settings
from django.db import connection, models, transaction

from config import environment


def main(count: int) -> float:
    settings.configure(DATABASES={"default": environment.database(environment.home())})
    django.setup()

    class Row(models.Model):
        owner = models.IntegerField()
        party = models.IntegerField(db_index=True)
        label = models.CharField(max_length=40)
        unit = models.CharField(max_length=3)
        state = models.CharField(max_length=12)
        amount = models.DecimalField(max_digits=14, decimal_places=2)
        opened = models.DateField()
        due = models.DateField(db_index=True)
        stamped = models.DateTimeField()

        class Meta:
            app_label = "floor"

    with connection.schema_editor() as editor:
        editor.create_model(Row)
    started, first_day, now = time.perf_counter(), date(2026, 1, 1), datetime.now(UTC)
    rows = [
        Row(
            owner=1,
            party=n // 5,
            label=f"INV-{n}",
            unit="USD",
            state="open",
            amount=Decimal(n) / 100,
            opened=first_day,
            due=first_day + timedelta(days=n % 90),
            stamped=now,
        )
        for n in range(count)
    ]
    with transaction.atomic():
        Row.objects.bulk_create(rows, batch_size=2000)
    elapsed = time.perf_counter() - started
    with connection.schema_editor() as editor:
        editor.delete_model(Row)
    return elapsed


if __name__ == "__main__":
    print(main(int(sys.argv[1])))
