"""The outbox's ways of dialling and texting. Neither is ever safe to repeat."""

from datetime import datetime, timedelta

from compliance.refusal import Refusal
from ledger.actor import Actor
from outreach.mail.transport import Accepted, Envelope, NotSent, Transport
from outreach.models import Delivery
from outreach.phone.consents import stop_number, void_consents
from outreach.phone.models import Call, Line

_TWILIO = Actor.rule("twilio")
_OPTED_OUT, _NO_SUCH_NUMBER = 21610, 21211


class _Rehearsal:
    name = "rehearsal"
    safe_to_repeat_for = timedelta(0)

    def send(self, envelope: Envelope, *, now: datetime) -> Accepted:
        return Accepted("")

    def close(self) -> None:
        pass


class _ByTwilio(_Rehearsal):
    name = "twilio"

    def __init__(self, channel: str) -> None:
        self._channel = channel

    def send(self, envelope: Envelope, *, now: datetime) -> Accepted:
        from outreach.phone.twilio import Refused, Twilio  # the SDK is slow to import

        line, [number] = Line.objects.exclude(number="").first(), envelope.to
        if line is None:
            raise NotSent("No Twilio number is connected.", permanent=True)
        try:
            twilio = Twilio.of(line)
            if self._channel == "sms":
                return Accepted(twilio.text(from_=line.number, to=number, body=envelope.text))
            call = _call_for(envelope.key, number, now)
            urls = {"url": line.hook(f"calls/{call.key}/0"), "status_url": line.hook("status")}
            sid = twilio.dial(from_=line.number, to=number, **urls, now=now)
        except Refusal as refusal:  # the token's key is gone
            raise NotSent(str(refusal), permanent=True) from None
        except Refused as refusal:
            Call.objects.filter(key=envelope.key).delete()
            if refusal.code == _OPTED_OUT:
                stop_number(number=number, by_keyword=True, actor=_TWILIO, now=now)
            elif refusal.code == _NO_SUCH_NUMBER:
                void_consents(number=number, reason=refusal.cause, actor=_TWILIO, now=now)
            raise
        Call.objects.filter(pk=call.pk).update(sid=sid)
        return Accepted(sid)


def _call_for(key: str, number: str, now: datetime) -> Call:
    """Stored before the dial, since its first webhook can come before the dial's answer."""
    draft = Delivery.objects.select_related("draft").get(idempotency_key=key).draft
    return Call.objects.create(
        merchant_id=draft.merchant_id,
        key=key,
        case_id=draft.case_id,
        number=number,
        case_revision=draft.case_revision,
        started_at=now,
    )


def phone_transport(channel: str, *, dry_run: bool) -> Transport:
    return _Rehearsal() if dry_run else _ByTwilio(channel)
