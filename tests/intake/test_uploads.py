from datetime import timedelta

import pytest

from cases.models import Invoice
from compliance.refusal import Refusal
from intake.books.progress import watched_by
from intake.importing import ImportOptions, import_content
from intake.models import ImportJob
from intake.running import run_imports
from intake.uploads import queue_import
from tests.world import Bill


def queue(world, *bills, content=None, confirm_first=False, role="approver"):
    content = world.export(*bills).read_bytes() if content is None else content
    details = {"options": ImportOptions(), "confirm_first": confirm_first}
    return queue_import(name="books.csv", content=content, **details, **world.by(role))


def work(world, job):
    run_imports(clock=lambda: world.now)
    return ImportJob.objects.get(pk=job.pk)


def leave_as_a_dead_worker_would(world, *, attempts=1):
    lease = world.now + timedelta(minutes=10)
    ImportJob.objects.update(status="running", attempts=attempts, due_at=lease)


def test_files_are_stored_in_order_and_their_content_dropped(world):
    queue(world, Bill("1", "100.00"))
    job = work(world, queue(world, Bill("1", "60.00")))

    assert (job.status, job.progress, job.result["totals"]) == ("done", 100, {"USD": "60.00"})
    assert world.outstanding() == "60.00"
    assert [bytes(job.content) for job in ImportJob.objects.all()] == [b"", b""]


def test_a_dead_workers_job_is_taken_up_when_its_lease_ends_and_stored_once(world):
    job = queue(world, Bill("1", "100.00"))
    leave_as_a_dead_worker_would(world)
    assert work(world, job).status == "running"

    world.wait(minutes=11)

    assert [work(world, job).status for _ in range(2)] == ["done", "done"]
    assert len(world.ledger("import.receivables")) == 1


def test_a_file_that_keeps_killing_its_worker_is_given_up(world):
    job = queue(world, Bill("1", "100.00"))
    leave_as_a_dead_worker_would(world, attempts=3)
    world.wait(minutes=11)

    job = work(world, job)

    assert (job.status, bytes(job.content), Invoice.objects.count()) == ("failed", b"", 0)


def test_an_import_is_undone_if_its_job_cannot_be_ended_with_it(world):
    def overtaken(imported):
        raise TimeoutError

    file = {"name": "books.csv", "content": world.export(Bill("1", "100.00")).read_bytes()}
    with pytest.raises(TimeoutError):
        import_content(**file, options=ImportOptions(), on_stored=overtaken, **world.by_operator)

    assert (Invoice.objects.count(), world.ledger("import.receivables")) == (0, [])


def test_a_refused_file_fails_with_its_cause(world):
    job = work(world, queue(world, Bill("1", "100.00"), Bill("2", "lots")))

    assert (job.status, bytes(job.content), Invoice.objects.count()) == ("failed", b"", 0)
    assert "row 3" in job.error


def test_a_file_that_nobody_checks_is_dropped_after_a_day(world):
    job = work(world, queue(world, Bill("1", "100.00"), confirm_first=True))
    assert job.status == "to_check"
    world.wait(hours=25)

    job = work(world, job)

    assert (job.status, bytes(job.content), job.result) == ("abandoned", b"", {})


def test_an_empty_file_and_a_viewer_are_refused_at_once(world):
    with pytest.raises(Refusal, match="is empty"):
        queue(world, content=b"")
    with pytest.raises(Refusal, match="approver role"):
        queue(world, Bill("1", "1.00"), role="viewer")


def test_progress_rises_with_the_rows_stored(world):
    seen = []
    with watched_by(lambda percent, doing: seen.append((percent, doing))):
        world.import_books(*(Bill(str(n), "100.00") for n in range(2500)))

    assert seen == sorted(seen, key=lambda step: step[0])
    assert (67, "Adding invoices: 2,000 of 2,500") in seen
