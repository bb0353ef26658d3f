"""What the contact wants to do about the debt, and on what terms."""

import re
from datetime import date

from agents.replies.heads import Opinion
from agents.replies.intent_rules import intents_in
from agents.replies.values import Intent
from agents.voice import figures, phrases
from agents.voice.heard import Heard
from agents.voice.speech import in_clauses
from agents.voice.values import CallFacts, CallState

_ACTS = {
    Intent.DISPUTE: "dispute",
    Intent.ALREADY_PAID: "already_paid",
    Intent.PLAN_REQUEST: "plan",
    Intent.HARDSHIP: "hardship",
    Intent.REFUSAL: "refusal",
    Intent.PROMISE_TO_PAY: "promise",
}
_PAYING = ("promise", "part_payment", "pay_now", "charge_saved")
_SURE_ENOUGH = 0.6  # for the heads to name an act that no rule found
_FEWEST_WORDS_FOR_A_GUESS = 5


def acts_in(tidy: str, opinion: Opinion | None) -> set[str]:
    plain = phrases.NO_GRIEVANCE.sub("so ", tidy).replace("  ", " ")
    clauses = in_clauses(plain)
    acts = {_ACTS[intent] for intent in intents_in(clauses) if intent in _ACTS}
    for act, pattern in phrases.ACTS.items():
        found = pattern.search(plain)
        if found and not (act in ("promise", "plan") and re.search(r"\bnot\b", found[0])):
            acts.add(act)
    if re.search(r"\bnot (?:going to |be able to |able to |\w+ to )?pay", plain) and not re.search(
        r"\b(?:will|can|could) (?:(?!not)\w+ )?(?:pay|send|do|wire)", plain
    ):
        acts.discard("promise")
    if not acts and opinion and plain == tidy and opinion.confidence >= _SURE_ENOUGH:
        is_long_enough = len(tidy.split()) >= _FEWEST_WORDS_FOR_A_GUESS
        if is_long_enough and opinion.intent in _ACTS:
            return {_ACTS[opinion.intent], "guessed"}
    return acts


def negotiate(
    heard: Heard, tidy: str, opinion: Opinion | None, state: CallState, facts: CallFacts
) -> None:
    is_closing = state.step == "anything_else"
    path = str(state.fields.get("settled", "")) if is_closing else state.path
    is_idle = (
        heard.interrupts or (heard.answer and state.step in ("agreed", "mandate")) or is_closing
    )
    acts = acts_in(tidy, None if is_idle else opinion)
    if _tells_of_a_payment_made(tidy, facts):
        acts = {"already_paid"} if "guessed" in acts else acts | {"already_paid"}
    if "preference" in heard.interrupts and not re.search(r"\bback\b", tidy):
        acts.discard("callback")
    if "guessed" in acts and _is_a_poor_guess(acts, tidy, state, facts):
        acts = set()
    is_retracted = bool(phrases.RETRACTION.search(tidy))
    is_plan = "plan" in acts or figures.dates_the_rest(tidy, facts)
    is_in_one_go = bool(phrases.IN_ONE_GO.search(tidy))
    if path == "plan" and not is_in_one_go and not phrases.NO_GRIEVANCE.search(tidy):
        is_plan = True
    payment = figures.payment_in(
        tidy, facts, is_plan=is_plan, is_asked=state.step in ("date", "intent", "agreed")
    )
    if "date" in state.fields and figures.names_only_the_weekday_of(
        tidy, date.fromisoformat(str(state.fields["date"]))
    ):
        payment["date"] = state.fields["date"]
    if {"discount", "preference", "account", "question", "faq"} & set(heard.interrupts):
        if "discount" in heard.interrupts or not (acts & {"promise", "plan"} or is_plan):
            payment = payment if heard.interrupts == ["preference"] and _leads(tidy) else {}
        if "discount" in heard.interrupts:
            acts.discard("promise")
    is_correction = state.step == "agreed" and "date" in payment and heard.answer == "no"
    is_offer = "promise" in acts and "date" in payment
    if is_retracted and "promise" in acts:
        acts -= {"dispute", "already_paid"}

    if "dispute" in acts and not (is_correction):
        heard.acts = ["dispute"]
    elif ("already_paid" in acts and not is_offer and not is_plan) or (
        path == "already_paid"
        and not acts - {"guessed", "callback", "refusal"}
        and not is_retracted
    ):
        heard.acts = ["already_paid"]
        heard.fields |= figures.past_payment_in(tidy, facts)
    elif path == "hardship" and not is_offer and "plan" not in acts and phrases.PAUSE.search(tidy):
        heard.acts = ["pause"]
    elif _is_callback(acts, path, payment, tidy):
        heard.acts = ["callback"]
        heard.fields |= figures.callback_in(tidy, facts)
    elif acts & {"hardship", "refusal"} and not _is_still_paying(acts, payment, path, tidy):
        heard.acts = ["hardship" if "hardship" in acts else "refusal"]
    elif is_plan:
        heard.acts = ["plan"]
        heard.fields |= payment
    else:
        _pay(heard, tidy, acts, payment, path, state, facts)
    if is_retracted:
        heard.acts.append("retraction")
    _settle_the_answer(heard, tidy, state)


def _tells_of_a_payment_made(tidy: str, facts: CallFacts) -> bool:
    return bool(
        phrases.DONE_BY_US.search(tidy)
        and phrases.OF_PAYING.search(tidy)
        and not re.search(r"\b(?:will|can|could|going to|bounced|forgot|supposed)\b", tidy)
        and "paid_date" in figures.past_payment_in(tidy, facts)
    )


def _is_a_poor_guess(acts: set[str], tidy: str, state: CallState, facts: CallFacts) -> bool:
    """The heads learnt from email, where a bare day or sum is rarely the whole message."""
    if "plan" in acts or (state.step == "reason" and "dispute" not in acts):
        return True
    terms = figures.payment_in(tidy, facts, is_plan=False, is_asked=True)
    return bool(terms) and not (acts & {"promise", "already_paid"} and state.step == "intent")


def _leads(tidy: str) -> bool:
    """Whether a day is named before any talk of how to be reached."""
    return (
        bool(re.match(r"(?:\w+ ){0,3}(?:\w+day|tomorrow|\w+th)\b", tidy))
        and "call" not in tidy.split()[:4]
    )


def _is_callback(acts: set[str], path: str, payment: figures.Fields, tidy: str) -> bool:
    if "hardship" in acts and "callback" in acts and not re.search(r"\bcall|back\b", tidy):
        return False  # "my husband is in the hospital" is not a diary entry
    if "callback" in acts:
        is_firm = "date" in payment and not re.search(
            r"\b(?:back|let you know|before i|first)\b", tidy
        )
        return not (is_firm and acts & {"promise", "plan"})
    return path == "callback" and not acts - {"guessed"} and "amount" not in payment


def _is_still_paying(acts: set[str], payment: figures.Fields, path: str, tidy: str) -> bool:
    """ "I can't pay today, but Friday works" is an offer, and not hardship."""
    is_sarcasm = phrases.HEDGE.search(tidy) and "date" not in payment
    is_partial = phrases.SOME_OF_IT.search(tidy) or "amount" in payment
    return not is_sarcasm and bool(
        "plan" in acts
        or (
            "date" in payment
            and (
                "promise" in acts
                or re.search(r"\b(?:until|till|but|before)\b", tidy)
                or path in _PAYING
            )
        )
        or (is_partial and re.search(r"\b(?:can|could|will) (?!not)", tidy))
    )


def _pay(
    heard: Heard,
    tidy: str,
    acts: set[str],
    payment: figures.Fields,
    path: str,
    state: CallState,
    facts: CallFacts,
) -> None:
    if phrases.HEDGE.search(tidy) and "date" not in payment:
        return
    is_today = payment.get("date", facts.today.isoformat()) == facts.today.isoformat()
    wants_saved = bool(
        facts.saved_method and phrases.SAVED_METHOD.search(tidy) and not re.search(r"\bnot\b", tidy)
    )
    is_now = phrases.RIGHT_NOW.search(tidy) and not re.search(r"\bnot\b", tidy)
    is_by_card = "card" in heard.interrupts and "date" not in state.fields
    is_staying = path in ("pay_now", "charge_saved") and state.step != "anything_else"
    amount = payment.get("amount", state.fields.get("amount") if path in _PAYING else None)
    if is_today and (is_now or wants_saved or is_by_card or (is_staying and (payment or acts))):
        payment["date"] = facts.today.isoformat()
        is_saved = wants_saved or (path == "charge_saved" and "link" not in tidy)
        heard.acts = ["saved_method", "pay_now"] if is_saved else ["pay_now"]
        heard.interrupts = [name for name in heard.interrupts if name != "link"]
    elif (amount and amount != facts.asking) or phrases.SOME_OF_IT.search(tidy):
        heard.acts = ["part_payment"] if payment or "promise" in acts or not amount else []
        payment |= {"amount": amount} if amount and heard.acts else {}
    elif payment or "promise" in acts:
        heard.acts = ["promise"]
    heard.fields |= payment


def _settle_the_answer(heard: Heard, tidy: str, state: CallState) -> None:
    if heard.acts and heard.interrupts in (["wait"], ["question"]):
        heard.interrupts = []
    if state.step == "mandate":
        # Money moves on this one, so nothing but a plain yes will do.
        is_plain = re.fullmatch(
            r"(?:(?:yes|i agree|i do|i authori[sz]e (?:it|that)|go ahead|please|ok|thanks"
            r"|thank you|that is (?:right|fine)|do it|charge it) ?)+",
            tidy,
        )
        if heard.answer == "yes" and not (is_plain and re.search("yes|agree|authori", tidy)):
            heard.answer = ""
    elif state.step == "agreed":
        is_restated = any(name in heard.fields for name in ("date", "callback_date"))
        if (
            not heard.answer
            and is_restated
            and not heard.interrupts
            and not phrases.HEDGE.search(tidy)
        ):
            heard.answer = "yes"  # which the machine takes only if the terms are the same
        is_unsure = {"repeat", "wait", "account", "who", "genuine", "discount"} & set(
            heard.interrupts
        )
        if is_unsure and not re.match(r"yes|correct|that is right", tidy):
            heard.answer = ""
    elif heard.interrupts and state.step == "intent":
        heard.answer = ""
