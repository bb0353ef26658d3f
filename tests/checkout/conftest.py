import pytest

from tests.checkout.payer import Payer
from tests.fakes.stripe import connected, stripe_api  # noqa: F401
from tests.world import Bill


@pytest.fixture
def payer(world):
    """Harbor Cafe at its pay link: $1,000 overdue on two invoices, and $50 not yet due."""
    world.import_books(
        Bill("1001", "600.00", gross="1000.00", due=-20),
        Bill("1002", "400.00"),
        Bill("1003", "50.00", due=20),
        Bill("7007", "77.00", customer="Pike Roofing"),
    )
    return Payer(world)
