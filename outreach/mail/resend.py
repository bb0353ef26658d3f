import time
from datetime import datetime, timedelta

import resend
from resend.exceptions import NoContentError, ResendError
from urllib3.exceptions import NewConnectionError

from outreach.mail.transport import Accepted, Envelope, NotSent, OutcomeUnknown, ascii_address

# The limit is a few requests a second, so a short wait here keeps a long run moving.
_WORTH_WAITING = timedelta(seconds=2)
_QUICK_TRIES = 3


class ResendTransport:
    name = "resend"
    safe_to_repeat_for = timedelta(hours=23)  # Resend forgets a key after 24

    def __init__(self, api_key: str, api_url: str) -> None:
        resend.api_key, resend.api_url = api_key, api_url

    def send(self, envelope: Envelope, *, now: datetime) -> Accepted:
        for _ in range(_QUICK_TRIES - 1):
            try:
                return self._post(envelope)
            except NotSent as refusal:
                if refusal.retry_after is None or refusal.retry_after > _WORTH_WAITING:
                    raise
                time.sleep(refusal.retry_after.total_seconds())
        return self._post(envelope)

    def close(self) -> None:
        pass

    def _post(self, envelope: Envelope) -> Accepted:
        params: resend.Emails.SendParams = {
            "from": str(envelope.from_address),
            "to": list(map(ascii_address, envelope.to)),
            "subject": envelope.subject,
            "text": envelope.text,
            # Sorted, since a repeat must match the first try, and a database may reorder keys.
            "headers": dict(
                sorted({**envelope.headers, "Message-ID": envelope.message_id}.items())
            ),
        }
        if envelope.cc:
            params["cc"] = list(map(ascii_address, envelope.cc))
        if envelope.html:
            params["html"] = envelope.html
        try:
            return Accepted(resend.Emails.send(params, {"idempotency_key": envelope.key})["id"])
        except ResendError as error:
            raise _outcome_of(error) from error
        except (NoContentError, KeyError) as error:
            raise OutcomeUnknown("Resend's answer held no id.") from error


def _outcome_of(error: ResendError) -> NotSent | OutcomeUnknown:
    status, cause = int(error.code), f"Resend: {error.message} ({error.error_type})"
    if _never_connected(error):
        return NotSent("Resend could not be reached.")
    if status >= 500 or status in (408, 409):  # 409: the key has been seen before
        return OutcomeUnknown(cause)
    if status == 429:
        if error.error_type != "rate_limit_exceeded":  # a daily or monthly quota
            return NotSent(cause, retry_after=timedelta(hours=6))
        seconds = {name.lower(): value for name, value in error.headers.items()}.get(
            "retry-after", ""
        )
        return NotSent(
            cause, retry_after=timedelta(seconds=int(seconds) if seconds.isdigit() else 1)
        )
    # A bad key or an unverified domain can be put right while the message waits.
    return NotSent(cause, permanent=status not in (401, 403))


def _never_connected(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, NewConnectionError):
        error = error.__cause__ or error.__context__
    return error is not None
