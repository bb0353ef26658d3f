"""One row of the ledger, and its Override."""

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.models import User
from cases.models import Customer
from desk import cells
from desk.actions import Data, Done, action
from desk.decision_values import currency_of, readable
from desk.forms import ActionForm, reason_field
from desk.pages import about, merchant_context, show
from desk.visit import By
from ledger.models import Decision, DecisionText
from outreach.override import answers_for, override


@about(Decision)
def decision_page(request: HttpRequest, decision: Decision) -> HttpResponse:
    text, currency = DecisionText.objects.filter(decision=decision).first(), currency_of(decision)
    context = {
        "title": f"#{decision.sequence} {cells.words(decision.action)}",
        "decision": decision,
        "text": text,
        "is_failure": decision.action.endswith(".failed"),
        "tone": cells.VERDICT_TONES.get(decision.verdict, ""),
        "person": User.objects.filter(pk=decision.user_id or 0).first(),
        "customer": Customer.objects.filter(pk=decision.customer_id or 0).first(),
        "sections": {
            "Facts": readable(decision.facts, currency=currency),
            "Output": readable(decision.output, currency=currency),
            "Words and names": readable(text.personal) if text else [],
        },
        "overrides": Decision.objects.filter(sequence=decision.overrides or 0).first(),
        "overridden_by": Decision.objects.filter(overrides=decision.sequence).order_by("pk"),
        "has_answers": bool(answers_for(decision)),
    }
    return show(request, "desk/decision", context | merchant_context())


class OverrideForm(ActionForm[Decision]):
    answer = forms.ChoiceField(label="What should happen instead?", widget=forms.RadioSelect)
    reason = reason_field()

    def prepare(self) -> None:
        answers = answers_for(self.target)
        self.set_choices("answer", [(key, answer.label) for key, answer in answers.items()])
        self.figure = self.target.text.reasoning if hasattr(self.target, "text") else ""


@action(
    Decision,
    "Override",
    form=OverrideForm,
    explanation="The decision's effects are undone, and both rows stay in the ledger. A message "
    "that was sent cannot be taken back.",
)
def override_decision(decision: Decision, data: Data, by: By) -> Done:
    override(decision_id=decision.pk, answer=data["answer"], reason=data["reason"], **by)
    return Done(f"Row {decision.sequence} is overridden.")
