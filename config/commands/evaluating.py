"""Measuring the agents."""

from pathlib import Path

import click

from config.commands.files import FILE
from config.commands.invocation import Invocation, command, progress, show_table
from outreach.models_in_use import configured_model, local_encoder
from rehearsal.evals import drafts, replies
from rehearsal.evals.examples import Engines, evaluate, read_examples

_SUITES = {"replies": replies.SUITE, "drafts": drafts.SUITE}


@command("eval", needs="nothing")
@click.argument("agent", type=click.Choice(list(_SUITES)))
@click.argument("file", type=FILE)
@click.option(
    "--engine",
    type=click.Choice(["rules", "local", "best"]),
    default="best",
    help="Rules alone; with the local model; or with a hosted one too, where it is set up.",
)
def evaluate_command(call: Invocation, agent: str, file: Path, engine: str) -> None:
    """FILE is JSON Lines, each with an `id` and a `text`, and labels if it is to be scored."""
    suite = _SUITES[agent]
    examples = read_examples(file)
    with progress(f"Reading {file.name}", total=len(examples)) as advance:
        engines = Engines(
            configured_model(suite.agent) if engine == "best" else None,
            local_encoder() if engine != "rules" else None,
        )
        result = evaluate(suite, examples, engines, on_progress=advance)

    def show() -> None:
        click.echo(f"{len(examples):,} examples, answered by {', '.join(result.engines)}.")
        if result.scores:
            rows = ((name, s.hits, s.of, f"{s.share:.1%}") for name, s in result.scores.items())
            show_table(["measure", "count", "of", "share"], rows, right=["count", "of", "share"])
        else:
            headers = list(result.predictions[0])
            show_table(headers, (list(row.values()) for row in result.predictions))

    scores = {n: {"count": s.hits, "of": s.of, "share": s.share} for n, s in result.scores.items()}
    call.answer(
        {"engines": result.engines, "scores": scores, "predictions": result.predictions}, show
    )
