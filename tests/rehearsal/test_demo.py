import json

from accounts.models import Merchant
from tests.world import run_command

OLD_SUMMARY = """A/R Aging Summary
Kite Supply
"As of January 5, 2020"

Customer,Current,1 - 30,31 - 60,Total
Pier Cafe,,,40.00,40.00
"""


def demo(*arguments):
    result = run_command("demo", "--no-serve", "--json", *arguments)
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_an_old_export_with_no_addresses_still_shows_its_reminders(db, tmp_path):
    (tmp_path / "aging.csv").write_text(OLD_SUMMARY)

    result = demo(tmp_path / "aging.csv")

    assert (result["merchant"], result["drafted"]) == ("kite-supply", 1)
    assert result["without_address"] == ["Pier Cafe"]
    assert "days old" in " ".join(result["notes"])
    assert "no address" in run_command("approve", "--all").out


def test_running_it_again_adds_no_second_merchant_or_draft(db):
    assert demo()["drafted"] > 0

    assert demo()["drafted"] == 0
    assert Merchant.objects.count() == 1


def test_a_refused_file_leaves_no_merchant_behind(db, tmp_path):
    (tmp_path / "aging.csv").write_text(OLD_SUMMARY.replace("40.00,", "forty,"))

    assert run_command("demo", "--no-serve", tmp_path / "aging.csv").status == 1
    assert not Merchant.objects.exists()
