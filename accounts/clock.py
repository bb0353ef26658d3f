"""The one place that reads the time. Doors call it; rules are given `now`."""

from datetime import datetime

from django.conf import settings
from django.utils import timezone

from accounts.models import Merchant
from compliance.refusal import Refusal


class ClockRefused(Refusal):
    pass


def now() -> datetime:
    rehearsed: datetime | None = settings.DUNWELL_NOW
    if rehearsed is None:
        return timezone.now()
    if Merchant.objects.filter(live_since__isnull=False).exists():
        raise ClockRefused("DUNWELL_NOW is for rehearsals, and a merchant is live. Unset it.")
    return rehearsed
