import json

import pytest

from config.cli import COMMANDS
from tests.world import HARBOR, Bill, run_command


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_exists_and_takes_json(name):
    result = run_command(name, "--help")

    assert result.status == 0
    assert "--json" in result.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["chase"], "No such command"),
        (["import", "absent.csv"], "absent.csv"),
        (["tick"], "dunwell init"),
    ],
)
def test_bad_input_gives_status_one_and_nothing_on_standard_output(db, arguments, cause):
    result = run_command(*arguments, "--json")

    assert (result.status, result.out) == (1, "")
    assert cause in result.err


def test_inspect_needs_no_merchant_and_stores_nothing(installation, tmp_path):
    file = tmp_path / "open.csv"
    file.write_text("Client,Invoice,Due,Balance\nKite,7,2026-03-01,12.5\nKite,8,soon,1\n")

    reading = installation.run("inspect", file)

    [invoice] = reading["invoices"]
    expected = {
        "customer": "Kite",
        "number": "7",
        "due": "2026-03-01",
        "outstanding": "12.50",
        "email": None,
    }
    assert expected.items() <= invoice.items()
    assert (reading["kind"], reading["totals"]) == ("receivables", {"USD": "12.50"})
    assert [problem["row"] for problem in reading["problems"]] == [3]
    assert not (installation.home / "dunwell.sqlite3").exists()


def test_each_command_has_something_to_say_to_a_person(world):
    file = world.export(Bill("1001", "1500.00"), Bill("7", "9.00", customer="Pike", email=""))

    for arguments, said in [
        (["inspect", file], "2 open items, $1,509.00 outstanding"),
        (["import", file], "No email address for 1 customer: Pike"),
        (["tick"], "1 drafted, 1 vetoed, 0 sent"),
        (["cases"], "The friendly reminder waits for a person's approval."),
        (["drafts"], "To: ap@harbor.example"),
        (["approve", "--all"], "1 draft approved"),
        (["receipt", "1,600", "--reference", "1001"], "$100.00 is flagged for refund"),
        (["worklist"], HARBOR),
        (["policy"], "daily_cap"),
        (["merchant"], "Northwind Supply"),
        (["verify"], "in order"),
    ]:
        assert said in world.attempt(*arguments).out, arguments
    assert json.loads(run_command("--json", "--merchant", "Northwind Supply", "verify").out)["ok"]
