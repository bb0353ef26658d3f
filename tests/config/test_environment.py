import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment


def vendors(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return {agent: f"{m['vendor']}:{m['name']}" for agent, m in environment.models().items()}


def test_with_no_key_no_agent_has_a_model(monkeypatch):
    assert vendors(monkeypatch) == {}


def test_one_vendor_writes_and_another_checks(monkeypatch):
    chosen = vendors(monkeypatch, GEMINI_API_KEY="a", ANTHROPIC_API_KEY="b")

    assert chosen.pop("tone_coach").startswith("anthropic:")
    assert chosen.pop("specialist").startswith("anthropic:")
    assert set(chosen.values()) == {"gemini:gemini-flash-latest"}


def test_any_agent_can_be_moved_or_kept_on_rules(monkeypatch):
    chosen = vendors(
        monkeypatch,
        GEMINI_API_KEY="a",
        DUNWELL_DIPLOMAT_MODEL="openai:qwen3:8b",
        DUNWELL_DIPLOMAT_BASE_URL="http://127.0.0.1:11434/v1",
        DUNWELL_REPLIES_MODEL="rules",
    )

    assert (chosen["diplomat"], "replies" in chosen) == ("openai:qwen3:8b", False)


@pytest.mark.parametrize("setting", ["skynet", "openai", "anthropic:claude-x"])
def test_a_model_that_cannot_be_used_is_refused_rather_than_ignored(monkeypatch, setting):
    with pytest.raises(ImproperlyConfigured, match="DUNWELL_DIPLOMAT_MODEL"):
        vendors(monkeypatch, DUNWELL_DIPLOMAT_MODEL=setting)
