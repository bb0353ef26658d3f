import pytest

from agents.specialist.notice import TEMPLATE, Dates, write_notice
from outreach.models_in_use import configured_model
from tests.fakes.models import IS_CUT_OFF, REFUSES, FakeClaude

DATES = Dates("May 4, 2026", "May 26, 2026")
PLAIN = write_notice(DATES, voice="", model=None).value


@pytest.fixture
def claude(give_model):
    return give_model("specialist", FakeClaude)


def write():
    return write_notice(DATES, voice="warm", model=configured_model("specialist"))


def changed(old, new):
    assert old in "".join(TEMPLATE)
    return {"paragraphs": [paragraph.replace(old, new) for paragraph in TEMPLATE]}


def test_claude_may_change_the_courtesies_and_is_shown_no_fact(claude):
    claude.says(changed("We value our", "Thank you. We greatly value our working"))

    answer = write()

    assert answer.call.is_model
    assert answer.value[:2] == PLAIN[:2]
    assert answer.value[2].startswith("Thank you. We greatly value our working relationship")
    assert "2026" not in str(claude.asked)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" by {deadline}", ""),
        ("{deadline}", "{demanded_on}"),
        ("{deadline}", "{deadline} and {deadline}"),
        ("{deadline}", "{deadline.__class__}"),
        ("{deadline}", "next Friday"),
        ("{clause} {intent}", "{clause}"),
        ("{clause} {intent}", "{intent} {clause}"),
        ("{clause} {intent}", "{clause} We hope that {intent}"),
        ("the total", "the $9,000 total"),
        ("the total", "twice the total"),
        ("is still unpaid", "is not unpaid"),
        ("is still unpaid", "is paid"),
        ("We wrote to you", "You wrote to us"),
        ("directly.", "directly, before 1 June."),
        ("directly.", "directly. We will also sue."),
        ("directly.", "directly. You would be sorry."),
        ("directly.", "directly. Your suppliers would like to know."),
        ("directly.", "directly. Nous saisirons vos biens."),
        ("directly.", "directly. ⚖"),
        ("We wrote", "As counsel, we wrote"),
        ("We wrote", "Our legal department wrote"),
        ("still unpaid", "STILL UNPAID"),
        ("We value", "Please, " * 20 + "we value"),
    ],
)
def test_a_polish_that_changes_what_is_said_is_refused(claude, old, new):
    claude.says(changed(old, new))

    answer = write()

    assert (answer.value, answer.call.engine) == (PLAIN, "templates")
    assert answer.failed[0].failure.startswith("The polish is refused.")


@pytest.mark.parametrize("said", [REFUSES, IS_CUT_OFF, "Gladly!", {"paragraphs": TEMPLATE[:2]}])
def test_the_template_stands_when_claude_gives_no_whole_answer(claude, said):
    claude.says(said)

    answer = write()

    assert (answer.value, len(answer.failed)) == (PLAIN, 1)
