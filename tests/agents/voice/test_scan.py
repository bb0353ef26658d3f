import pytest

from agents.voice.dialogue import begin
from agents.voice.graph import Graph, load_graph
from agents.voice.machine import Walk
from agents.voice.scan import faults_in
from agents.voice.values import CallState
from tests.agents.voice.calling import FACTS


def changed(part, name, **changes):
    data = load_graph().model_dump()
    data[part][name] |= changes
    return Graph.model_validate(data)


def test_the_graph_is_sound():
    assert faults_in(load_graph()) == []


@pytest.mark.parametrize(
    ("part", "name", "changes", "fault"),
    [
        ("paths", "promise", {"asks": {"agreed": ["read_back"]}}, "promise: date has no ask"),
        ("paths", "wrap_up", {"then": "promise"}, "promise: it never reaches an end"),
        ("paths", "welfare", {"closing": []}, "welfare: it can close with crisis_line unsaid"),
        ("lines", "read_back_again", {"tells": []}, "promise: it can close with terms unsaid"),
        ("paths", "plan", {"fields": ["date"]}, "plan: it can record plan without a read-back"),
        (
            "lines",
            "voicemail",
            {"text": "{balance}"},
            "voicemail: it names the debt before identity",
        ),
        ("lines", "who", {"text": "It's an invoice."}, "who: it names the debt before identity"),
        ("paths", "absent", {"then": "promise"}, "absent: it leads to the debt before identity"),
        ("paths", "hardship", {"then": "nowhere"}, "there is no path called nowhere"),
        ("paths", "deceased", {"escalates": None}, "nothing escalates for deceased"),
    ],
)
def test_a_broken_copy_is_caught(part, name, changes, fault):
    assert fault in faults_in(changed(part, name, **changes))


def test_the_graph_drives_the_call():
    graph = changed("paths", "identify", asks={"identity": ["ask_identity_again"]})
    walk = Walk(graph, CallState(), FACTS)
    walk.start(graph.start)

    assert (begin(FACTS).lines[-1].id, walk.lines[-1].id) == ("ask_identity", "ask_identity_again")
