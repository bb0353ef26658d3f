import pytest

from tests.backoffice.staff import Staff
from tests.world import Bill


@pytest.fixture
def owner(world):
    return Staff(world.member("owner"))


@pytest.fixture
def approver(world):
    return Staff(world.member("approver"))


@pytest.fixture
def draft(world):
    """A friendly reminder to Harbor Cafe for $480, waiting for a person."""
    world.import_books(Bill("INV-1001", "480.00"))
    world.tick()
    return world.draft()
