"""Which model each agent has, and whether the merchant can still afford it this month."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from django.conf import settings
from django.db.models import F, Sum

from accounts.merchants import current_merchant
from accounts.policies import current_policies
from agents.asking import Completion, Model, Question
from agents.engines.choice import connect
from cases.models import WorkKind
from cases.worklist import ask_a_person, close_items_about
from compliance.calendar import start_of
from ledger.models import Decision

if TYPE_CHECKING:
    from agents.encoder import Encoder

Agent = Literal[
    "diplomat", "replies", "investigator", "preflight", "tone_coach", "voice", "specialist"
]


@dataclass(frozen=True)
class _OverBudget:
    """Fails like any model that is down, so doers fall back and the guardian asks a person."""

    name: str

    def complete(self, question: Question) -> Completion:
        return Completion("", failure="The monthly token budget is spent.")


def configured_model(agent: Agent) -> Model | None:
    chosen = settings.DUNWELL_MODELS.get(agent)
    timeout = settings.DUNWELL_MODEL_TIMEOUT
    if agent == "voice":  # Twilio waits 15 seconds for a whole turn
        timeout = min(timeout, 2.5)
    return connect(**chosen, timeout=timeout) if chosen else None


def model_for(agent: Agent, *, now: datetime) -> Model | None:
    """For the current merchant."""
    model = configured_model(agent)
    if model is None:
        return None
    budget = current_policies().general.monthly_tokens
    if tokens_used(now=now) < budget:
        close_items_about(["budget"], now=now)
        return model
    summary = (
        f"This month's {budget:,} tokens are spent. Rules and templates stand in, and every "
        "message needs a person, until next month or until `monthly_tokens` is raised."
    )
    ask_a_person(WorkKind.FAILURE, subject="budget", summary=summary, customer_id=None, now=now)
    return _OverBudget(model.name)


def tokens_used(*, now: datetime) -> int:
    zone = current_merchant().zone
    month_began = start_of(now.astimezone(zone).date().replace(day=1), zone)
    calls = Decision.objects.filter(tokens_in__gt=0, at__gte=month_began)
    return calls.aggregate(used=Sum(F("tokens_in") + F("tokens_out")))["used"] or 0


def local_encoder(*, may_download: bool = True) -> "Encoder | None":
    """A person waiting on a page should not wait for the download too."""
    folder = settings.DUNWELL_LOCAL_MODEL
    if folder == "off":
        return None
    from agents.encoder import is_in_the_cache, load_encoder  # NumPy is slow to import

    return load_encoder(folder) if folder or may_download or is_in_the_cache() else None
