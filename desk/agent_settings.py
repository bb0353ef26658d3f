"""What the agents may do by themselves, what they run on, and how replies reach them."""

from typing import Any, get_args

from django import forms
from django.conf import settings

from accounts.models import Merchant, Role
from accounts.policies import change_policy, current_policies
from cases.models import WorkItem
from compliance.policy import AutoSent, Policy
from desk import cells
from desk.actions import Data, Done, action
from desk.forms import ActionForm
from desk.visit import By, current_visit
from outreach.models import Mailbox
from outreach.models_in_use import Agent, tokens_used
from outreach.replies.addresses import logging_address

_AGENTS: dict[Agent, str] = {
    "diplomat": "Diplomat, writing",
    "replies": "Diplomat, reading replies",
    "tone_coach": "Tone Coach",
    "investigator": "Investigator",
    "preflight": "Pre-flight",
    "voice": "Voice agent",
    "specialist": "Specialist",
}


def agents_context(merchant: Merchant, policy: Policy) -> dict[str, Any]:
    faults = WorkItem.objects.filter(subject="mailbox", closed_at=None)
    return {
        "auto_send": [cells.words(stage) for stage in policy.auto_send],
        "voice": policy.voice,
        "tokens": f"{tokens_used(now=current_visit().now):,} of {policy.monthly_tokens:,}",
        "engines": [(name, _engine_of(agent)) for agent, name in _AGENTS.items()],
        "mailbox": Mailbox.objects.values("read_at").first(),
        "mailbox_fault": faults.values_list("summary", flat=True).first(),
        "logging_address": logging_address(merchant.pk),
    }


def _engine_of(agent: Agent) -> str:
    """Only the name: the same setting holds a key, and an address that may hold another."""
    if model := settings.DUNWELL_MODELS.get(agent):
        return str(model["name"])
    if agent in ("replies", "tone_coach", "voice") and settings.DUNWELL_LOCAL_MODEL != "off":
        return "Rules and the local model"
    return "Templates" if agent in ("diplomat", "specialist") else "Rules"


class AgentsForm(ActionForm[Merchant]):
    auto_send = forms.MultipleChoiceField(
        label="Emails that go by themselves",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        choices=[(stage, cells.words(stage)) for stage in get_args(AutoSent)],
        help_text="Only when the guard and the Tone Coach pass them. The rest wait for a person.",
    )
    voice = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="How you like to sound, such as “plain and neighbourly”. Templates ignore it.",
    )
    monthly_tokens = forms.IntegerField(
        label="Tokens a month",
        min_value=0,
        help_text="Once they are spent, rules and templates stand in until the next month.",
    )

    def prepare(self) -> None:
        self.initial = current_policies().general.model_dump(mode="json", include=set(self.fields))


@action(
    Merchant,
    "Save the policy",
    form=AgentsForm,
    explanation="Each change is a new version of the policy.",
    role=Role.OWNER,
)
def change(merchant: Merchant, data: Data, by: By) -> Done:
    chosen = {**data, "auto_send": tuple(data["auto_send"])}
    values = {
        key: None if value == Policy.model_fields[key].default else value
        for key, value in chosen.items()
    }
    change_policy(values=values, **by)
    return Done("The policy is saved.")
