"""Going live, and the one switch."""

import click

from accounts import clock
from accounts.merchants import set_paused
from config.commands.invocation import Invocation, command
from ledger.actor import OPERATOR
from outreach import going_live


@command("verify-sender")
@click.argument("code", required=False)
def verify_sender(call: Invocation, code: str | None) -> None:
    """Run it once to have the code sent, and again with the CODE."""
    if code:
        going_live.verify_sender(code=code, actor=OPERATOR, now=clock.now())
        call.answer({"sender_verified": True}, "The sending address is verified.")
    else:
        address = going_live.send_sender_code(actor=OPERATOR, now=clock.now())
        next_step = f"A code is on its way to {address}. Next: dunwell verify-sender CODE"
        call.answer({"code_sent_to": address}, next_step)


@command("go-live")
def go_live(call: Invocation) -> None:
    """From then on, approved messages reach customers. Rehearsed ones are forgotten."""
    going_live.go_live(actor=OPERATOR, now=clock.now())
    call.answer({"live": True}, "Live. The next tick writes each reminder afresh, for approval.")


@command("pause")
def pause(call: Invocation) -> None:
    set_paused(paused=True, actor=OPERATOR, now=clock.now())
    call.answer({"paused": True}, "Paused. Nothing is drafted or sent until `dunwell resume`.")


@command("resume")
def resume(call: Invocation) -> None:
    set_paused(paused=False, actor=OPERATOR, now=clock.now())
    call.answer({"paused": False}, "Resumed.")
