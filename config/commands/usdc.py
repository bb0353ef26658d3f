"""Where USDC goes."""

import sys

import click

from accounts import clock
from compliance.refusal import Refusal
from config.commands.invocation import Invocation, command, show_table
from ledger.actor import OPERATOR
from payments.usdc.models import Wallet
from payments.usdc.networks import NETWORKS
from payments.usdc.overview import given_addresses, wallet_states
from payments.usdc.polling import catch_up
from payments.usdc.wallets import confirm_wallet, propose_wallet, stop_taking_usdc


@command("wallet")
@click.option(
    "--connect", "chain", type=click.Choice(list(NETWORKS)), help="Asks for an xpub or an address."
)
@click.option("--confirm", metavar="ADDRESS", help="The first address, as your wallet shows it.")
@click.option("--stop", is_flag=True, help="Stop offering USDC. Addresses stay watched.")
@click.option("--scan", is_flag=True, help="Read the chain now.")
def wallet(
    call: Invocation, chain: str | None, confirm: str | None, stop: bool, scan: bool
) -> None:
    """The xpub is asked for, or read from standard input, to keep it out of shell history."""
    if sum([chain is not None, confirm is not None, stop]) > 1:
        raise Refusal("Use one of --connect, --confirm and --stop at a time.")
    if chain:
        propose_wallet(chain=chain, key=_ask_for_key(), actor=OPERATOR, now=clock.now())
    if confirm is not None:
        confirm_wallet(first_address=confirm, actor=OPERATOR, now=clock.now())
    if stop:
        stop_taking_usdc(actor=OPERATOR, now=clock.now())
    if scan:
        catch_up(clock=clock.now)
    states, addresses = wallet_states(clock.now()), list(given_addresses())
    rows = [(str(a.customer), a.chain, a.index, a.address) for a in addresses]

    def show() -> None:
        for state in states:
            click.echo(f"{state.label}: {state.wallet}. {state.trouble}".strip())
        if Wallet.objects.filter(is_proposed=True).exists():
            click.echo("If your wallet shows that address, run `dunwell wallet --confirm ADDRESS`.")
        if not states:
            click.echo("USDC is not set up. Run `dunwell wallet --connect NETWORK`.")
        if rows:
            show_table(["Customer", "Network", "Index", "Address"], rows, right=["Index"])

    data = {
        "wallets": [
            {
                "network": state.wallet.chain,
                "kind": "fixed" if state.wallet.is_fixed else "xpub",
                "first_address": state.wallet.first_address,
                "status": state.status,
                "final_block": state.wallet.final_block,
                "trouble": state.trouble or None,
            }
            for state in states
        ],
        "addresses": [
            dict(zip(("customer", "network", "index", "address"), row, strict=True)) for row in rows
        ],
    }
    call.answer(data, show)


def _ask_for_key() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.read(10_000)
    return str(click.prompt("The account's xpub, or one address", hide_input=True, err=True))
