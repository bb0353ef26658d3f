import csv
import re
from datetime import timedelta
from decimal import Decimal
from html import unescape

from django.db import connection
from django.test.utils import CaptureQueriesContext

from reports import tasks
from reports.keeping import QUICK_UP_TO
from reports.models import DailyFigures
from tests.portal.member import Member
from tests.world import Bill


def exported(member, address):
    page = member.request("get", f"{address}&export=1")
    return list(csv.DictReader(page.html.removeprefix("\ufeff").splitlines()))


def total(member, address, column="Outstanding"):
    added = sum(Decimal(row[column]) for row in exported(member, address))
    return f"${added:,.2f}".replace("$-", "-$")


def links(page, pattern):
    return [tuple(map(unescape, found)) for found in re.findall(pattern, page.html, re.S)]


def assert_each_figure_is_the_sum_of_its_rows(member):
    """Follows the dashboard's own links, and adds up the spreadsheet behind each."""
    page = member.open("index")
    recovered, owed, worked, autonomy = links(page, r'"stat[^>]*href="([^"]*)".*?<b>(.*?)</b>')
    assert total(member, recovered[0], "Amount") == recovered[1]
    assert total(member, owed[0]) == owed[1]
    assert len(exported(member, worked[0])) == int(worked[1])
    assert f"{total(member, worked[0])} still to come" in page
    needed = [row["Needed a person"] for row in exported(member, autonomy[0])]
    assert f"{needed.count('No') * 100 // len(needed)}%" == autonomy[1]
    bands = links(page, r'href="([^"]*band=[^"]*)".*?"amount">(.*?)<')
    bars = links(page, r'href="([^"]*)" aria-label="[^"]*: (\S+) outstanding')
    assert len(bands) > 4
    assert len(bars) > 4
    for address, amount in bands + bars:
        assert total(member, address) == amount, address
    for address, days in links(page, r'href="([^"]*)" aria-label="[^"]*: (\d+) days'):
        sold = sum(Decimal(row["Sold"]) for row in exported(member, address))
        owing = exported(member, address.replace("/dso/", "/ageing/"))
        assert round(sum(Decimal(row["Outstanding"]) for row in owing) * 30 / sold) == int(days)


def test_with_no_books_it_leads_to_the_import(world, owner):
    page = owner.open("index")

    assert "Start with your open invoices" in page
    assert owner.url("import") in page.targets
    assert "An owner or an approver can import one" in Member(world, "viewer").open("index")


def test_a_first_import_shows_what_is_owed_and_claims_nothing_more(world, owner):
    world.import_books(Bill("INV-701", "400.00", -40), Bill("INV-702", "100.00", 5))
    world.tick()

    page = owner.open("index")

    assert "Outstanding $500.00 $400.00 is overdue" in page
    assert "1 draft is waiting for approval" in page
    assert "Autonomy rate None yet" in page
    assert "Not enough history" in page
    assert "Cash recovered" not in page
    assert "Books last fresh Today" in page
    assert "Last tick 11 Mar, 11:00" in page
    assert owner.url("setup") in page.targets


def test_tick_now_comes_back_to_the_dashboard_and_is_not_offered_to_a_viewer(world, owner):
    world.import_books(Bill("INV-701", "400.00"))
    [button] = (to for to in owner.open("index").targets if "/tick/" in to)

    page = owner.request("post", button)

    assert (page.path, "A tick is on its way" in page) == (owner.url("index"), True)
    assert "Tick now" not in Member(world, "viewer").open("index")


def test_something_urgent_comes_before_all_else(world, owner):
    world.import_books(Bill("INV-701", "400.00"))
    world.reply("We have filed for bankruptcy under Chapter 11.")

    text = owner.open("index").text

    assert text.index("1 urgent matter needs a person now") < text.index("This is a dry run")


def test_currencies_are_shown_one_at_a_time(world, owner):
    world.import_books(Bill("INV-701", "400.00"), Bill("INV-702", "70.00", currency="EUR"))

    own, other = owner.open("index"), owner.open("index", currency="EUR")

    assert ("Outstanding $400.00" in own, "€" in own) == (True, False)
    assert ("Outstanding €70.00" in other, "$" in other) == (True, False)
    assert "Outstanding $400.00" in owner.open("index", currency="nonsense")


def test_figures_are_the_sums_of_their_rows_through_payments_credits_and_exports(world):
    bills = [
        Bill(f"INV-70{age}", f"{200 + age}.10", -age) for age in (-3, 0, 1, 30, 31, 60, 61, 90, 91)
    ]
    world.import_books(*bills, Bill("CN-1", "-25.00"))
    world.chase()
    world.wait(days=9)
    world.pay("291.10", reference="INV-7091")
    world.pay("100.00", reference="INV-7090")
    world.wait(days=9)
    world.import_books(*world.books[1:], Bill("B-1", "55.00", 30))
    world.wait(days=15)
    world.import_books(*world.books, Bill("B-2", "75.00", 30))

    owner = Member(world)
    assert_each_figure_is_the_sum_of_its_rows(owner)
    assert "Received after rehearsed reminders $391.10" in owner.open("index")


def test_rows_are_paged_and_a_bad_address_gives_the_whole_list(world, owner):
    world.import_books(*(Bill(f"INV-70{n}", "10.00", customer="=<b>Pier") for n in range(60)))

    page = owner.open("figure-ageing", day="never", band="x", page="2")

    assert "51 to 60 of 60" in page
    assert "Total of all pages $600.00" in page
    assert "<b>Pier" not in page.html
    assert exported(owner, f"{owner.url('figure-ageing')}?day=0001-01-01")[0]["Customer"][0] == "'"


def test_large_books_load_their_figures_after_the_page_until_the_sweep_stores_them(world, owner):
    world.import_books(*(Bill(f"INV-70{n}", "1.00") for n in range(QUICK_UP_TO + 1)))
    assert "Working out the figures" in owner.open("index")

    tasks.store_for_merchant(merchant_id=world.merchant.pk)
    assert "Outstanding $2,001.00" in owner.open("index")
    assert "Bringing the figures" not in owner.open("index")

    world.pay("1.00", reference="INV-707")
    assert "Bringing the figures up to date" in owner.open("index")
    with CaptureQueriesContext(connection) as queries:
        assert "Outstanding $2,000.00" in owner.open("figures")
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert "Outstanding $2,000.00" in owner.open("index")

    world.move_to(world.today + timedelta(days=1))
    assert "Bringing the figures up to date" in owner.open("index")
    tasks.store_for_merchant(merchant_id=world.merchant.pk)
    assert DailyFigures.objects.count() == 1
