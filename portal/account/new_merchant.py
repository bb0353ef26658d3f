"""The one question between signing up and importing: which business?"""

import json
from functools import cache
from zoneinfo import available_timezones

from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies
from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts import clock
from accounts.merchants import create_merchant
from accounts.models import User
from accounts.roles import roles_of
from accounts.validation import is_country
from compliance.refusal import Refusal
from ledger.actor import Actor
from portal.account.sign_up import may_create_merchant, why_closed

Choices = list[tuple[str, str]]


def _to_choose(labels: dict[str, str]) -> Choices:
    return [("", "Choose…"), *sorted(labels.items(), key=lambda choice: choice[1])]


@cache
def _currency_of() -> dict[str, str]:
    countries = filter(is_country, Locale("en").territories)
    return {code: next(iter(get_territory_currencies(code)), "") for code in countries}


@cache
def _country_of() -> dict[str, str]:
    aliases, territories = get_global("zone_aliases"), get_global("zone_territories")
    return {zone: territories.get(aliases.get(zone, zone), "") for zone in available_timezones()}


def _zones() -> Choices:
    return _to_choose({zone: zone.replace("_", " ") for zone in _country_of()})


def _countries() -> Choices:
    names = Locale("en").territories
    return _to_choose({code: names[code] for code in _currency_of()})


def _currencies() -> Choices:
    names = Locale("en").currencies
    codes = filter(None, _currency_of().values())
    return _to_choose({code: f"{code} · {names.get(code, code)}" for code in codes})


class BusinessForm(forms.Form):
    name = forms.CharField(
        label="Business name",
        max_length=200,
        help_text="As your customers know it.",
        widget=forms.TextInput({"autofocus": True, "autocomplete": "organization"}),
    )
    timezone = forms.ChoiceField(label="Time zone", choices=_zones)
    country = forms.ChoiceField(choices=_countries)
    currency = forms.ChoiceField(choices=_currencies, help_text="The one you mostly invoice in.")


@never_cache
@login_required
def new_merchant(request: HttpRequest) -> HttpResponse:
    user = request.user
    assert isinstance(user, User)
    if not may_create_merchant(user.pk):
        return render(request, "account/signup_closed.html", {"why": why_closed()}, status=403)
    form = BusinessForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            merchant = create_merchant(
                **form.cleaned_data, email=user.email, actor=Actor.member(user.pk), now=clock.now()
            )
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            return redirect("portal:import", merchant.slug)
    context = {
        "form": form,
        "is_first": not roles_of(user.pk),
        "guesses": json.dumps({"countryOf": _country_of(), "currencyOf": _currency_of()}),
    }
    return render(request, "account/new_merchant.html", context)
