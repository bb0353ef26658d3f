from enum import StrEnum
from typing import ClassVar

from django.db import models

from accounts.models import MerchantOwned, choices
from ledger.tenancy import ScopedManager


class ColumnMapping(MerchantOwned):
    """A person's correction of which column is which, for files with these headers."""

    headers_key = models.CharField(max_length=200)
    columns = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["merchant", "headers_key"], name="one_mapping_per_file")
        ]


class ImportStatus(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    TO_CHECK = "to_check"  # a person must look before anything is stored
    DONE = "done"
    FAILED = "failed"
    ABANDONED = "abandoned"


class _WithoutContent(ScopedManager["ImportJob"]):
    """A page that polls must not fetch 100 MB each time."""

    def get_queryset(self) -> models.QuerySet["ImportJob"]:
        return super().get_queryset().defer("content")


class ImportJob(MerchantOwned):
    """An uploaded file. It waits in the database, which any machine's worker can reach."""

    name = models.CharField(max_length=255)
    content = models.BinaryField(help_text="Emptied when the job ends.")
    options = models.JSONField(default=dict)
    actor = models.JSONField(help_text="Who last queued it.")
    confirm_first = models.BooleanField()
    is_confirmed = models.BooleanField(default=False)
    status = models.CharField(
        max_length=10, choices=choices(ImportStatus), default=ImportStatus.QUEUED.value
    )
    progress = models.IntegerField(default=0, help_text="While it runs, see `progress_of`.")
    result = models.JSONField(default=dict, help_text="What was found, or what was stored.")
    error = models.TextField(blank=True)
    turn = models.IntegerField(default=0, help_text="Rises each time that it is queued again.")
    attempts = models.IntegerField(default=0)
    # Queued: since when. Running: the lease. To check: when it is abandoned. Ended: None.
    due_at = models.DateTimeField(null=True, db_index=True)
    created_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    objects: ClassVar[ScopedManager["ImportJob"]] = _WithoutContent()

    def __str__(self) -> str:
        return self.name

    @property
    def is_working(self) -> bool:
        return self.status in (ImportStatus.QUEUED, ImportStatus.RUNNING)
