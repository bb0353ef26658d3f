"""API keys."""

from typing import Any

import click

from accounts import clock
from api.keys import READING, Scope, issue_key, revoke_key
from api.models import ApiKey
from compliance.refusal import Refusal
from config.commands.invocation import Invocation, command, show_table
from ledger.actor import OPERATOR


def _key_json(key: ApiKey) -> dict[str, Any]:
    return {
        "id": str(key.pk),
        "name": key.name,
        "ending": key.ending,
        "scopes": key.scopes,
        "used_on": key.used_on,
        "revoked": key.revoked_at is not None,
    }


@command("key")
@click.option("--name", default="", help="What it is for.")
@click.option(
    "--scope",
    "scopes",
    multiple=True,
    type=click.Choice([scope.value for scope in Scope]),
    metavar="SCOPE",
    help="Such as invoices:write. Repeat it for more. [all]",
)
@click.option("--read-only", is_flag=True, help="Every scope that only reads.")
@click.option("--list", "listing", is_flag=True, help="List the keys, and issue none.")
@click.option("--revoke", metavar="ID", type=click.IntRange(1, 2**62), help="Stop this key.")
def key(
    call: Invocation,
    name: str,
    scopes: tuple[str, ...],
    read_only: bool,
    listing: bool,
    revoke: int | None,
) -> None:
    """Send it as `Authorization: Bearer KEY`. It is shown only once."""
    if bool(name or scopes or read_only) + listing + bool(revoke) > 1:
        raise Refusal("Issue, list or revoke: one at a time.")
    if read_only and scopes:
        raise Refusal("Give either --read-only or --scope.")
    if listing:
        keys = [_key_json(key) for key in ApiKey.objects.order_by("pk")]
        headers = ["id", "name", "ending", "used_on", "revoked"]
        rows = [[*(key[h] or "" for h in headers), " ".join(key["scopes"])] for key in keys]
        call.answer(keys, lambda: show_table([*headers, "scopes"], rows))
    elif revoke:
        revoked = revoke_key(key_id=revoke, actor=OPERATOR, now=clock.now())
        call.answer(_key_json(revoked), f"{revoked} no longer works.")
    else:
        chosen = READING if read_only else list(map(Scope, scopes or Scope))
        issued, secret = issue_key(name=name, scopes=chosen, actor=OPERATOR, now=clock.now())
        if not call.as_json:
            click.echo(f"Key {issued.pk} is shown only this once.", err=True)
        call.answer({"key": secret, **_key_json(issued)}, secret)
