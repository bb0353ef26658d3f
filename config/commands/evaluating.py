"""Measuring the agents."""

from pathlib import Path

import click

from agents.voice.values import Executor
from config.commands.files import FILE
from config.commands.invocation import Invocation, command, progress, show_table
from outreach.models_in_use import configured_model, local_encoder
from rehearsal.evals import calls, drafts, replies
from rehearsal.evals.examples import Engines, evaluate, read_examples

_SUITES = {"replies": replies.SUITE, "drafts": drafts.SUITE, "calls": calls.SUITE}


@command("eval", needs="nothing")
@click.argument("agent", type=click.Choice(list(_SUITES)))
@click.argument("file", type=FILE)
@click.option(
    "--engine",
    type=click.Choice(["rules", "local", "best"]),
    default="best",
    help="Rules alone; with the local model; or with a hosted one too, where it is set up.",
)
@click.option(
    "--executor",
    type=click.Choice(["ladder", "model"]),
    default="ladder",
    help="What picks the lines of a call. With no hosted model, the ladder stands in.",
)
def evaluate_command(
    call: Invocation, agent: str, file: Path, engine: str, executor: Executor
) -> None:
    """FILE is JSON Lines, each with an `id`, a `text` or a call's `turns`, and any labels."""
    suite = _SUITES[agent]
    examples = read_examples(file, suite.given)
    with progress(f"Reading {file.name}", total=len(examples)) as advance:
        engines = Engines(
            configured_model(suite.agent) if engine == "best" else None,
            local_encoder() if engine != "rules" else None,
            executor,
        )
        result = evaluate(suite, examples, engines, on_progress=advance)

    def show() -> None:
        if agent == "calls" and engines.model is None:
            click.echo("No hosted model is in use, so both executors are the ladder.")
        click.echo(f"{len(examples):,} examples, answered by {', '.join(result.engines)}.")
        if result.scores:
            rows = ((name, s.hits, s.of, f"{s.share:.1%}") for name, s in result.scores.items())
            show_table(["measure", "count", "of", "share"], rows, right=["count", "of", "share"])
        if all(name.startswith("executors_") for name in result.scores):  # so no labels
            headers = list(result.predictions[0])
            show_table(headers, (list(row.values()) for row in result.predictions))

    scores = {n: {"count": s.hits, "of": s.of, "share": s.share} for n, s in result.scores.items()}
    call.answer(
        {"engines": result.engines, "scores": scores, "predictions": result.predictions}, show
    )
