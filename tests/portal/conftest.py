import pytest

from tests.portal.member import Member


@pytest.fixture
def owner(world):
    return Member(world, "owner")


@pytest.fixture
def approver(world):
    return Member(world, "approver")
