"""What a demand letter needs from a person."""

from django import forms

from accounts.models import Role
from cases.models import Case
from cases.snapshot import Snapshot
from cases.terms_in_force import confirmed_terms
from desk.actions import Data, Done, action
from desk.door import Page
from desk.forms import ActionForm
from desk.visit import By
from outreach.escalation.intent import Step, intent_of, record_intent


class IntentForm(ActionForm[Case]):
    steps = forms.MultipleChoiceField(
        label="If it stays unpaid, we mean to",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    def prepare(self) -> None:
        has_clause = confirmed_terms(self.target.customer_id).arbitration
        offered = [step for step in Step if has_clause or step != Step.ARBITRATION]
        self.set_choices("steps", [(step.value, step.label) for step in offered])
        self.initial = {"steps": sorted(intent_of(self.target))}
        if not has_clause:
            self.fields["steps"].help_text = "Arbitration needs a confirmed clause in the contract."


@action(
    Case,
    "Record what you intend",
    form=IntentForm,
    explanation="Letters name these steps, and no others. Tick only what you really mean to do: "
    "an empty threat can break the law. Dunwell takes none of them for you.",
    role=Role.OWNER,
)
def intend(case: Case, data: Data, by: By) -> Done:
    record_intent(case_id=case.pk, steps=[Step(step) for step in data["steps"]], **by)
    return Done("Recorded." if data["steps"] else "Letters will name no further step.")


PAGES: list[Page] = [
    ("cases/<int:pk>/intent/", intend, "case-intent"),
]


def case_panel(snapshot: Snapshot) -> dict[str, object]:
    return {}


def settings_panel() -> dict[str, object]:
    return {}
