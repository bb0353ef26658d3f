"""Files that wait for a worker: queueing, confirming and abandoning them."""

from dataclasses import asdict
from datetime import datetime
from typing import NamedTuple

from celery import current_app
from django.core.cache import cache
from django.db import transaction
from django.db.models import F, QuerySet

from accounts.models import Role
from accounts.roles import require_role
from intake.importing import ImportOptions, ImportRefused
from intake.models import ImportJob, ImportStatus
from intake.readers.sheets import MAX_BYTES
from ledger.actor import Actor
from ledger.tenancy import current_merchant_id

MOST_WAITING = 100
_OPEN = (ImportStatus.QUEUED, ImportStatus.RUNNING, ImportStatus.TO_CHECK)


class Progress(NamedTuple):
    percent: int
    doing: str


def import_jobs() -> QuerySet[ImportJob]:
    return ImportJob.objects.all()


@transaction.atomic
def queue_import(
    *,
    name: str,
    content: bytes,
    options: ImportOptions,
    confirm_first: bool,
    actor: Actor,
    now: datetime,
) -> ImportJob:
    """With `confirm_first`, a table is only read until `confirm_import`."""
    require_role(actor, Role.APPROVER)
    name = "".join(filter(str.isprintable, name))[-255:] or "file"
    check_size(name, len(content))
    if ImportJob.objects.filter(status__in=_OPEN).count() >= MOST_WAITING:
        raise ImportRefused(f"{MOST_WAITING} files are waiting already. Finish those first.")
    job = ImportJob.objects.create(
        merchant_id=current_merchant_id(),
        name=name,
        content=content,
        options=_stored(options),
        actor=_stored_actor(actor),
        confirm_first=confirm_first,
        due_at=now,
        created_at=now,
    )
    _wake_a_worker()
    return job


def check_size(name: str, size: int) -> None:
    if not size:
        raise ImportRefused(f"{name} is empty.")
    if size > MAX_BYTES:
        raise ImportRefused(f"{name} is larger than {MAX_BYTES // 1024**2} MB.")


def confirm_import(*, job_id: int, options: ImportOptions, actor: Actor, now: datetime) -> None:
    _queue_again(job_id, options, actor, now, is_confirmed=True)


def read_again(*, job_id: int, options: ImportOptions, actor: Actor, now: datetime) -> None:
    """Other columns may give another total, so it is checked afresh."""
    _queue_again(job_id, options, actor, now, is_confirmed=False)


def abandon_import(*, job_id: int, actor: Actor, now: datetime) -> None:
    require_role(actor, Role.APPROVER)
    waiting = [ImportStatus.QUEUED, ImportStatus.TO_CHECK]
    if not end(
        ImportJob.objects.filter(pk=job_id, status__in=waiting), ImportStatus.ABANDONED, now
    ):
        raise ImportRefused("That file is no longer waiting.")


def end(jobs: QuerySet[ImportJob], status: ImportStatus, now: datetime, **fields: object) -> int:
    emptied = {"content": b"", "result": {}, "error": ""}
    return jobs.update(status=status, due_at=None, ended_at=now, **emptied | fields)


def progress_of(job: ImportJob) -> Progress:
    """From the cache, as nothing that a running import writes can be seen until it commits."""
    if job.status == ImportStatus.QUEUED:
        return Progress(0, "Waiting for its turn")
    if job.status == ImportStatus.RUNNING:
        return Progress(*cache.get(progress_key(job), (0, "Reading the file")))
    return Progress(job.progress, "")


def progress_key(job: ImportJob) -> str:
    return f"import-progress:{job.pk}:{job.turn}"


def _queue_again(
    job_id: int, options: ImportOptions, actor: Actor, now: datetime, *, is_confirmed: bool
) -> None:
    require_role(actor, Role.APPROVER)
    if not ImportJob.objects.filter(pk=job_id, status=ImportStatus.TO_CHECK).update(
        status=ImportStatus.QUEUED,
        options=_stored(options),
        actor=_stored_actor(actor),
        is_confirmed=is_confirmed,
        turn=F("turn") + 1,
        attempts=0,
        error="",
        due_at=now,
    ):
        raise ImportRefused("That file is no longer waiting to be checked.")
    _wake_a_worker()


def _stored(options: ImportOptions) -> dict[str, object]:
    return asdict(options) | {"columns": dict(options.columns)}


def _stored_actor(actor: Actor) -> dict[str, object]:
    return {"kind": actor.kind, "name": actor.name, "user_id": actor.user_id}


def _wake_a_worker() -> None:
    task = current_app.signature(
        "intake.tasks.import_for_merchant", kwargs={"merchant_id": current_merchant_id()}
    )
    transaction.on_commit(lambda: task.delay(), robust=True)
