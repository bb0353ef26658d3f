from reports.figures import work_out
from tests.world import Bill

SUMMARY = """A/R Aging Summary

Customer,Current,1 - 30,31 - 60,Total
Pier Cafe,10.00,20.00,40.00,70.00
"""


def figures(world):
    return work_out("USD", now=world.now)


def test_only_late_money_after_a_rehearsed_reminder_counts_in_a_dry_run(world):
    unreached = Bill("INV-801", "30.00", -50, customer="Quiet Shop", email="")
    world.import_books(Bill("INV-701", "400.00", -40), Bill("INV-702", "100.00", -10), unreached)
    world.chase()
    assert (figures(world).worked, figures(world).worked_outstanding) == (2, 500_00)

    world.wait(days=1)
    for amount, number in (("400.00", "INV-701"), ("100.00", "INV-702"), ("30.00", "INV-801")):
        world.pay(amount, reference=number)

    assert (figures(world).recovered, figures(world).worked) == (400_00, 0)


def test_what_was_rehearsed_stops_counting_once_live(world, request):
    world.import_books(Bill("INV-701", "400.00", -40), Bill("INV-702", "100.00", -35))
    world.chase()
    world.wait(days=1)
    world.pay("400.00", reference="INV-701")
    world.wait(hours=1)

    request.getfixturevalue("live_by_smtp")
    assert (figures(world).recovered, figures(world).actions, figures(world).worked) == (0, 0, 0)

    world.chase()
    world.wait(days=1)
    world.pay("100.00", reference="INV-702")
    assert figures(world).recovered == 100_00


def test_a_past_week_keeps_the_balance_and_the_age_that_it_had(world):
    world.import_books(Bill("INV-701", "400.00", -28))
    world.wait(days=7)
    world.pay("150.00", reference="INV-701")

    then, now = figures(world).days

    assert (then.bands["1-30"], then.outstanding) == (400_00, 400_00)
    assert (now.bands["31-60"], now.outstanding) == (250_00, 250_00)


def test_days_sales_outstanding_waits_for_30_days_of_sales_after_the_first_export(world):
    world.import_books(Bill("INV-701", "400.00"))
    world.wait(days=29)
    world.import_books(*world.books, Bill("INV-702", "200.00", 30))
    assert figures(world).today.dso is None

    world.wait(days=1)
    world.import_books(*world.books)
    assert figures(world).today.dso == 90


def test_a_summary_is_aged_by_its_buckets_and_gives_no_days_sales_outstanding(world):
    world.run("import", world.file(SUMMARY))
    world.wait(days=40)
    world.run("import", world.file(SUMMARY.replace("10.00", "15.00").replace("70.00", "75.00")))

    today = figures(world).today

    assert list(today.bands.values()) == [15_00, 20_00, 40_00, 0, 0, 0]
    assert today.dso is None
