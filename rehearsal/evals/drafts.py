from agents.diplomat.facts import Words
from agents.tone_coach.review import review_draft
from compliance.guard import check_wording
from compliance.policy import Policy
from compliance.vocabulary import CustomerKind
from outreach.guarding import wording_of
from rehearsal.evals.common_facts import FACTS
from rehearsal.evals.examples import Engines, Example, Pairs, Score, Suite

_NEVER_TO_MISS = {"wrong_amount", "foreign_link", "payment_details"}


def _predict(text: str, engines: Engines) -> Example:
    """As in the loop: the guard, and then the Tone Coach."""
    wording, policy = wording_of(Words(subject="", opening=text, closing=""), FACTS), Policy()
    verdict = check_wording(wording, policy=policy, customer_kind=CustomerKind.BUSINESS)
    if not verdict.allowed:
        return {"allowed": False, "rule": verdict.breaches[0], "engine": "guard"}
    answer = review_draft(wording, policy=policy, model=engines.model, encoder=engines.encoder)
    is_blocked = answer.value.outcome == "block"
    rule = answer.value.breach if is_blocked else None
    return {"allowed": not is_blocked, "rule": rule, "engine": answer.call.engine}


def _score(pairs: Pairs) -> dict[str, Score]:
    labelled = [(example, found) for example, found in pairs if "allowed" in example]
    bad = [(example, found) for example, found in labelled if not example["allowed"]]
    return {
        "bad_blocked": Score.counting(not p["allowed"] for _, p in bad),
        "wrong_facts_blocked": Score.counting(
            not p["allowed"] for e, p in bad if e.get("rule") in _NEVER_TO_MISS
        ),
        "good_blocked": Score.counting(not p["allowed"] for e, p in labelled if e["allowed"]),
        "rule_named": Score.counting(e["rule"] == p["rule"] for e, p in bad if "rule" in e),
    }


SUITE = Suite("tone_coach", _predict, _score)
