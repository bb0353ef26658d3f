import csv
import io
from datetime import date

from cases.models import WorkItem
from outreach.models import Draft
from tests.world import HARBOR, Bill


def names_in(page, *names):
    return sorted((name for name in names if name in page), key=page.text.index)


def test_one_worklist_holds_every_kind_of_thing_that_needs_a_person(world, owner):
    world.import_books(
        Bill("1", "500.00", customer="Alder"),
        Bill("2", "500.00", customer="Birch"),
        Bill("3", "500.00", customer="Cedar"),
        Bill("4", "500.00", customer="Damson"),
        Bill("5", "500.00", customer="Elm", email=""),
    )
    world.reply("We dispute this invoice.", sender="ap@alder.example")
    world.reply("Who is our account manager?", sender="ap@birch.example")
    world.reply("We will pay on March 13.", sender="ap@cedar.example")
    world.pay("497.00", reference="invoice 4", payer="Damson")
    world.pay("12.34", payer="Somebody")
    world.live_until(date(2026, 3, 19))

    for kind, name in {
        "dispute": "Alder",
        "reply": "Birch",
        "broken_promise": "Cedar",
        "deduction": "Damson",
        "no_address": "Elm",
        "unclaimed_money": "Somebody",
    }.items():
        page = owner.open("worklist", kind=kind)
        assert names_in(page, "Alder", "Birch", "Cedar", "Damson", "Elm", "Somebody") == [name]

    world.pay("500.00", reference="invoice 3", payer="Cedar")
    owner.post("customer-contact", world.customer("Elm"), email="ap@elm.example", role="to")
    world.tick()
    assert names_in(owner.open("worklist"), "Cedar", "Elm", "Birch") == ["Birch"]


def test_an_item_is_given_to_someone_who_may_act(world, owner, approver):
    world.import_books(Bill("1", "500.00", email=""))
    world.tick()
    item = WorkItem.objects.get()

    owner.post("work-assign", item, assignee=world.member("viewer").pk)
    assert WorkItem.objects.get().assignee is None
    owner.post("work-assign", item, assignee=approver.user.pk)

    assert HARBOR in approver.open("worklist", show="mine")
    assert "Nothing is yours" in owner.open("worklist", show="mine")


def test_approving_all_takes_only_what_the_search_shows(world, approver):
    world.import_books(
        *(Bill(f"{n}", "90.00", customer=f"Shop{n} {n % 2 == 0}") for n in range(60))
    )
    world.tick()
    everything = {
        "action": "approve",
        "select_across": "1",
        "newest": Draft.objects.latest("pk").pk,
    }

    page = approver.request("post", f"{approver.url('drafts')}?q=true", everything)

    assert "Approved 30 drafts" in page
    assert all(draft["customer"].endswith("False") for draft in world.drafts())


def test_lists_search_sort_and_page(world, owner):
    bills = (Bill(f"N-{n}", f"{n + 1}.00", customer=f"Shop{n:02} Ltd") for n in range(55))
    world.import_books(*bills)
    ends = ("Shop00", "Shop01", "Shop53", "Shop54")

    assert names_in(owner.open("cases"), *ends) == ["Shop54", "Shop53"]
    assert names_in(owner.open("cases", page=2), *ends) == ["Shop01", "Shop00"]
    assert names_in(owner.open("cases", sort="customer_name"), *ends) == ["Shop00", "Shop01"]
    assert names_in(owner.open("cases", q="n-53"), *ends) == ["Shop53"]
    assert "Nothing matches" in owner.open("cases", q="nobody")


def test_the_ledger_is_narrowed_and_exported_with_text_kept_as_text(world, owner):
    world.import_books(Bill("1", "500.00", customer="=HYPERLINK(1)", email="a@b.example"))
    world.move_to(date(2026, 3, 12))
    world.tick()

    def exported(**query):
        text = owner.open("ledger", export=1, **query).html.removeprefix("\ufeff")
        return list(csv.DictReader(io.StringIO(text)))

    [row] = exported(show="messages", verdict="allow", q="overdue")
    assert (row["Decision"], row["Customer"]) == ("draft.written", "'=HYPERLINK(1)")
    assert (row["Confidence"], row["Hash"]) == ("1.0", world.ledger("draft.written")[0].hash)
    assert "import.receivables" in [row["Decision"] for row in exported(until="2026-03-11")]
    assert "import.receivables" not in [row["Decision"] for row in exported(since="2026-03-12")]
