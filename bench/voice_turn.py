"""Times our share of a turn in a call: load the state, listen, decide, and store the state.

No hosted model is asked. The exit status is 1 if the 95th percentile is over 100 ms.
"""

import json
import os
import statistics
import sys
import time
from pathlib import Path

import django

CALLS = Path(__file__).parent.parent / "tests/agents/voice/calls.jsonl"


def main() -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from agents.voice.dialogue import begin, hear
    from agents.voice.values import CallState
    from outreach.models_in_use import local_encoder
    from rehearsal.evals.calls import CALL_FACTS

    encoders = {"rules": None}
    if encoder := local_encoder(may_download=False):
        encoders["local model"] = encoder
    slowest = 0.0
    for name, encoder in encoders.items():
        opening = begin(CALL_FACTS).state
        hear(opening, CALL_FACTS, "this one loads the weights first", encoder=encoder)
        times = []
        for line in CALLS.read_text().splitlines():
            stored = opening.model_dump_json()
            for utterance in json.loads(line)["turns"]:
                started = time.perf_counter()
                state = CallState.model_validate_json(stored)
                stored = hear(state, CALL_FACTS, utterance, encoder=encoder).state.model_dump_json()
                times.append((time.perf_counter() - started) * 1000)
        high = statistics.quantiles(times, n=20)[-1]
        slowest = max(slowest, high)
        print(
            f"{name}: {len(times)} turns, median {statistics.median(times):.1f} ms, "
            f"95th percentile {high:.1f} ms, slowest {max(times):.1f} ms"
        )
    return int(slowest > 100)


if __name__ == "__main__":
    sys.exit(main())
