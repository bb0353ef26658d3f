from cases.models import Promise
from ledger.models import Decision
from tests.portal.member import Member
from tests.world import Bill


def test_the_owner_plays_a_customer_and_nothing_is_stored(world):
    world.import_books(Bill("1001", "8400.00", due=-55))
    owner = Member(world)
    rows = Decision.objects.count()
    assert "AI assistant" in owner.open("call-rehearsal")
    page = owner.post("call-rehearsal", said=["speaking", "<b>half</b> on march twentieth", "yes"])
    assert "Friday, March 20th" in page
    assert "$4,200.00" in page
    assert "<b>half" not in page.html
    assert (Decision.objects.count(), Promise.objects.count()) == (rows, 0)


def test_a_merchant_with_no_invoices_rehearses_with_a_sample(world):
    assert "Sample Cafe" in Member(world).post("call-rehearsal", said=["speaking"])
