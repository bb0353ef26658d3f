"""A person at the portal, who sees only what the pages show."""

from django.urls import reverse

from accounts.models import Merchant
from tests.backoffice.staff import Staff


class Member(Staff):
    def __init__(self, world, role="owner", *, user=None):
        super().__init__(user or world.member(role))
        self.merchant = world.merchant

    def url(self, page, thing=None):
        ids = [] if thing is None or isinstance(thing, Merchant) else [thing.pk]
        return reverse(f"portal:{page}", args=[self.merchant.slug, *ids])
