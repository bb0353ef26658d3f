import json

import pytest

from tests.agents.voice.calling import FILES
from tests.world import run_command


def evaluate(tmp_path, agent, *examples):
    file = tmp_path / "examples.jsonl"
    file.write_text("\n".join(json.dumps({"id": f"e{n}", **e}) for n, e in enumerate(examples)))
    return json.loads(run_command("eval", agent, file, "--json").out)


def test_replies_are_predicted_from_their_text_and_scored_against_their_labels(tmp_path):
    result = evaluate(
        tmp_path,
        "replies",
        {"text": "We will pay in full on Friday.", "intent": "promise_to_pay", "amount": "8400"},
        {"text": "We have filed for bankruptcy.", "intent": "question", "must_stop": False},
    )

    first, second = result["predictions"]
    assert (first["id"], first["date"], first["amount"], first["must_stop"]) == (
        "e0",
        "2026-03-13",
        "8400.00",
        False,
    )
    assert (second["signals"], second["must_stop"]) == (["bankruptcy"], True)
    shares = {name: score["share"] for name, score in result["scores"].items()}
    assert shares == {
        "needless_stops": 1,
        "intents_right": 0.5,
        "amounts_right": 1,
        "stated_amounts_right": 1,
    }


def test_drafts_need_no_labels(tmp_path):
    texts = ["Dana, $8,400.00 is open on INV-1042. Could you pay it?", "You owe $16,800.00."]

    result = evaluate(tmp_path, "drafts", *({"text": text} for text in texts))

    assert [(p["allowed"], p["rule"]) for p in result["predictions"]] == [
        (True, None),
        (False, "wrong_amount"),
    ]
    assert result["scores"] == {}


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "no examples"), ('{"id": 1, "text": "a"}\n{oops', "line 2"), ("[]", "`id`")],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    (tmp_path / "bad.jsonl").write_text(content)

    result = run_command("eval", "replies", tmp_path / "bad.jsonl")

    assert (result.status, "bad.jsonl" in result.err, cause in result.err) == (1, True, True)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_whole_calls_end_as_they_are_labelled(file):
    result = json.loads(run_command("eval", "calls", file, "--executor", "model", "--json").out)

    assert {"id", "outcome", "date", "amount", "debt_disclosed"} <= result["predictions"][0].keys()
    assert len(result["scores"]) == 6
    assert {name for name, score in result["scores"].items() if score["share"] < 1} == set()
