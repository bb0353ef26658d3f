from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from cases.models import Invoice
from intake.models import ImportJob
from intake.tasks import sweep_imports
from tests.portal.member import Member
from tests.world import HARBOR, Bill

CONTRACT = """SUPPLY AGREEMENT

This Agreement is made between Northwind Supply and Quayside Holdings Inc. The parties agree as
follows, and this Agreement binds each party and its successors.

1. Payment. The Customer shall pay each invoice within thirty (30) days of the invoice date.

2. Governing Law. This Agreement shall be governed by the laws of the State of Maine.
"""

pytestmark = pytest.mark.usefixtures("tasks_run_at_once")


def upload(member, *contents, **data):
    files = [SimpleUploadedFile("file.csv", content.encode()) for content in contents]
    return member.post("import-upload", files=files, **data)


def latest():
    return ImportJob.objects.order_by("pk").last()


def look(member):
    sweep_imports()
    return member.open("import-job", latest())


def answer(member, **data):
    page = member.post("import-check", latest(), **data)
    return look(member) if latest().is_working else page


def export(world, *bills, **details):
    return world.export(*bills, **details).read_text()


def test_an_export_is_checked_then_stored_and_its_first_reminder_waits(world, approver):
    text = export(world, Bill("1", "100.00"), Bill("2", "50.00", currency="EUR"), as_of=world.today)
    assert "Waiting for its turn" in upload(approver, text)

    check = look(approver)
    assert all(shown in check for shown in ("$100.00", "€50.00", "11 Mar 2026", HARBOR))
    assert not Invoice.objects.exists()

    assert "writing what is due" in answer(approver)
    world.tick()
    done = look(approver)
    assert "2 messages are ready" in done
    assert "writing what is due" not in done
    assert "Imported" in approver.open("import")


def test_an_old_export_says_why_nothing_is_written_and_can_be_confirmed(world, approver):
    upload(approver, export(world, Bill("1", "100.00", due=-60), as_of=date(2026, 2, 1)))
    look(approver)
    assert "38 days old" in answer(approver)

    approver.post("merchant-confirm-books")
    world.tick()

    assert "1 message is ready" in look(approver)


def test_polling_ends_when_the_work_does(world, approver):
    upload(approver, export(world, Bill("1", "100.00")))

    def poll():
        at = f"{approver.url('import-job', latest())}?progress"
        return approver.client.get(at, headers={"HX-Request": "true"}).headers.get("HX-Refresh")

    assert poll() is None
    sweep_imports()
    assert poll() == "true"


def test_a_sheet_with_unknown_headers_is_mapped_once(world, approver):
    sheet = "Wer,Zed,Quux\nHarbor Cafe,A-1,120.00\n"
    upload(approver, sheet)
    check = look(approver)
    assert "no column was found" in check
    assert "--" not in check.text

    assert "$120.00" in answer(approver, **{"column-customer": "Wer", "column-outstanding": "Quux"})
    assert not Invoice.objects.exists()
    assert "1 added" in answer(approver)

    upload(approver, sheet.replace("120", "80"))
    assert "$80.00" in look(approver)


def test_a_corrected_column_shows_its_new_total_before_anything_is_stored(world, approver):
    upload(approver, export(world, Bill("1", "100.00", gross="900.00")))
    look(approver)

    page = answer(approver, **{"column-outstanding": "Amount", "column-gross": ""})

    assert ("$900.00" in page, Invoice.objects.exists()) == (True, False)


def test_ambiguous_dates_can_be_turned_round(approver):
    upload(approver, "Customer,Invoice,Due,Still owed\nHarbor,1,01/02/2026,10.00\n")
    assert "02 Jan 2026" in look(approver)
    assert "01 Feb 2026" in answer(approver, date_order="dmy")


def test_bad_rows_are_skipped_only_when_asked(world, approver):
    upload(approver, export(world, Bill("1", "100.00"), Bill("2", "lots")))
    assert "Row 3" in look(approver)
    assert "Skip them, or correct the file" in answer(approver)
    assert "Skipped row 3" in answer(approver, skip_bad_rows="on")


def test_a_partial_export_closes_nothing_and_another_layout_needs_a_tick(world, approver):
    world.import_books(Bill("1", "100.00"))
    upload(approver, export(world, Bill("2", "50.00")))
    look(approver)
    answer(approver, extent="partial")
    assert world.outstanding() == "150.00"

    upload(approver, f"Customer,Current,1 - 30,31 - 60,Total\n{HARBOR},0,70.00,0,70.00\n")
    look(approver)
    assert "Tick the box to confirm" in answer(approver, extent="full")
    refused = answer(approver, extent="partial", replace_layout="on")
    assert "Import it as a full export instead" in refused
    answer(approver, extent="full", replace_layout="on")
    assert world.outstanding() == "70.00"


def test_a_contract_is_given_its_customer(world, approver):
    world.import_books(Bill("1", "100.00"))
    upload(approver, CONTRACT)
    assert "Say whose contract it is." in look(approver)
    assert "There is no customer" in answer(approver, customer="Nobody")

    done = answer(approver, customer=HARBOR)

    assert f"Stored as a contract with {HARBOR}" in done
    assert "dunwell contract" not in done


def test_several_files_go_together_or_not_at_all(world, approver):
    books = export(world, Bill("1", "100.00"))
    assert "is empty. Nothing was uploaded" in upload(approver, books, "")
    assert "Choose from 1 to 50 files" in upload(approver)
    assert not ImportJob.objects.exists()

    upload(approver, books, world.email("Thanks, will look.").decode(), "GIF89a")
    assert "it is an image" in look(approver)
    statuses = ImportJob.objects.order_by("pk").values_list("status", flat=True)
    assert list(statuses) == ["to_check", "done", "failed"]


def test_a_discarded_file_cannot_be_imported_and_a_viewer_changes_nothing(world, approver):
    viewer, books = Member(world, "viewer"), export(world, Bill("1", "100.00"))
    upload(approver, books)
    assert "waiting to be checked" in look(viewer)
    assert upload(viewer, books).status == viewer.post("import-check", latest()).status == 403

    approver.post("import-abandon", latest())

    assert "not waiting to be checked" in answer(approver)
    assert (bytes(latest().content), Invoice.objects.count()) == (b"", 0)
