"""The forms and fields that several actions share."""

from functools import cache
from typing import Any, ClassVar, Generic
from zoneinfo import available_timezones

from django import forms
from django.http import HttpRequest

from desk.pages import M


class ActionForm(forms.Form, Generic[M]):
    """With no fields of its own, it only asks for a confirmation."""

    page = "desk/action"
    heading = ""  # blank: the target's name
    figure = ""  # the sum at stake, shown above the fields

    def __init__(self, request: HttpRequest, target: M) -> None:
        posted = (request.POST, request.FILES) if request.method == "POST" else ()
        super().__init__(*posted)
        self.target, self.query = target, request.GET
        self.prepare()

    def prepare(self) -> None:
        """Fits the fields to the target."""

    def set_choices(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices


def reason_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(
        required=required,
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text="It is kept in the ledger. The customer never sees it.",
    )


def instruction_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label="Tell the Diplomat what to change",
        required=required,
        widget=forms.TextInput({"placeholder": "Warmer, and mention the reorder"}),
    )


class ReasonForm(ActionForm[Any]):
    reason = reason_field()


class OptionalReasonForm(ActionForm[Any]):
    reason = reason_field(required=False)


def date_field(**options: Any) -> forms.DateField:
    return forms.DateField(widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"), **options)


def amount_field(**options: Any) -> forms.DecimalField:
    return forms.DecimalField(min_value=0, **options)


@cache
def _zones() -> list[tuple[str, str]]:
    return [(name, name.replace("_", " ")) for name in sorted(available_timezones())]


class FieldsForm(ActionForm[Any]):
    """Asks for some of the target's own fields. Unlike a model form, it never sets them."""

    names: ClassVar[tuple[str, ...]]

    def prepare(self) -> None:
        self.fields = forms.fields_for_model(type(self.target), list(self.names))
        self.initial = {name: getattr(self.target, name) for name in self.names}
        for field in self.fields.values():
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 3
        if not (zone := self.fields.get("timezone")):
            return
        zone.label, zone.widget = "Time zone", forms.Select(choices=[("", ""), *_zones()])
        self.fields["country"].widget.attrs["placeholder"] = "Two letters, such as US or GB"
