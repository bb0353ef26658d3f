"""The Stripe account that takes a merchant's card and debit payments."""

import click
from django.conf import settings
from django.urls import reverse

from accounts import clock
from compliance.refusal import Refusal
from config.commands.invocation import Invocation, command
from ledger.actor import OPERATOR
from ledger.tenancy import current_merchant_id
from payments.stripe import connecting
from payments.stripe.accounts import current_account, methods_of, obstacle_to_charging
from payments.stripe.models import Account
from payments.stripe.sweep import catch_up
from payments.stripe.watching import check_now


@command("stripe")
@click.option("--connect", is_flag=True, help="Print a link to Stripe's onboarding form.")
@click.option("--key", is_flag=True, help="Ask for your own secret key, when self-hosted.")
@click.option("--webhook-secret", is_flag=True, help="Ask for your webhook's signing secret.")
@click.option("--check", is_flag=True, help="Read the account and its payments now.")
@click.option("--disconnect", is_flag=True, help="Stop taking cards and debits.")
def stripe(
    call: Invocation, connect: bool, key: bool, webhook_secret: bool, check: bool, disconnect: bool
) -> None:
    """Secrets are asked for, or read from standard input, to keep them out of shell history."""
    if connect + key + webhook_secret + check + disconnect > 1:
        raise Refusal("Give one option at a time.")
    link = None
    if connect:
        path = reverse("admin:merchant-payments", args=[current_merchant_id()])
        page = f"{settings.DUNWELL_BASE_URL}{path}"
        link = connecting.start_onboarding(back_to=page, actor=OPERATOR, now=clock.now())
    elif key:
        connecting.use_own_key(key=_ask("Secret key"), actor=OPERATOR, now=clock.now())
    elif webhook_secret:
        secret = _ask("Signing secret")
        connecting.set_webhook_secret(secret=secret, actor=OPERATOR, now=clock.now())
    elif check:
        check_now(actor=OPERATOR, now=clock.now())
        catch_up(clock=clock.now)
    elif disconnect:
        connecting.disconnect(actor=OPERATOR, now=clock.now())

    account = current_account()
    data = {
        "account": account and account.stripe_id,
        "live": account and account.is_live,
        "methods": sorted(methods_of(account, "USD")),
        "obstacle": (account and obstacle_to_charging(account)) or None,
        "webhook_url": account.webhook_url if account and account.has_own_key else None,
        "onboarding_url": link,
    }
    call.answer(data, f"Open this link once, and soon: {link}" if link else _describe(account))


def _ask(what: str) -> str:
    return str(click.prompt(what, hide_input=True, err=True))


def _describe(account: Account | None) -> str:
    if account is None:
        option = "--connect" if connecting.is_platform() else "--key"
        return f"No Stripe account is connected. Run `dunwell stripe {option}`."
    takes = "It takes cards and ACH debits." if account.takes_ach else "It takes cards."
    lines = [
        f"Stripe account {account.stripe_id}{'' if account.is_live else ', in test mode'}.",
        obstacle_to_charging(account) or takes,
    ]
    if account.has_own_key:
        state = "set up" if account.encrypted_webhook_secret else "optional, and not set up"
        lines.append(f"Its webhook is {state}: {account.webhook_url}")
    return "\n".join(lines)
