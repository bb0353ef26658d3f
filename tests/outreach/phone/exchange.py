"""Plays Twilio's part in a call or a text: it posts signed webhooks, and reads the TwiML."""

from itertools import count
from urllib.parse import urlsplit
from xml.etree import ElementTree

from django.test import Client

from tests.fakes.twilio import AUTH_TOKEN, NUMBER, signature_of

DANA = "+12075550142"
_sids = count(1)


def post(url, form, *, token=AUTH_TOKEN):
    signature = signature_of(url, form, token)
    return Client().post(urlsplit(url).path, form, headers={"X-Twilio-Signature": signature})


class Phone:
    """One call, as the person on the line has it."""

    def __init__(self, url, status_url, **form):
        self._status_url, self._form = status_url, form
        self._post(url, {})

    @classmethod
    def answer(cls, twilio, *, by="human"):
        dialled = twilio.calls[-1]
        return cls(dialled["Url"], dialled["StatusCallback"], CallSid=dialled["sid"], AnsweredBy=by)

    @classmethod
    def ring(cls, twilio, *, number=DANA):
        ours = twilio.incoming_phone_numbers[0]
        form = {"CallSid": f"CAin{next(_sids)}", "From": number, "To": NUMBER}
        return cls(ours["VoiceUrl"], ours["StatusCallback"], **form)

    def _post(self, url, form):
        self._last = url, form
        response = post(url, self._form | form)
        assert response.status_code == 200
        self.twiml = response.content
        self._verbs = ElementTree.fromstring(self.twiml)
        return self.heard

    def verb(self, name):
        return self._verbs.find(name)

    @property
    def heard(self):
        return " ".join(say.text for say in self._verbs.iter("Say"))

    @property
    def is_over(self):
        return self.verb("Gather") is None

    def say(self, *utterances):
        for utterance in utterances:
            self._post(self.verb("Gather").get("action"), {"SpeechResult": utterance})
        return self.heard

    def repeat_the_webhook(self):
        self._post(*self._last)

    def end_the_transfer(self, status):
        return self._post(self.verb("Dial").get("action"), {"DialCallStatus": status})

    def hang_up(self):
        assert post(self._status_url, self._form | {"CallStatus": "completed"}).status_code == 204


def text(twilio, body, *, number=DANA, sid=None):
    """Returns what is texted back."""
    form = {"MessageSid": sid or f"SMin{next(_sids)}", "From": number, "Body": body}
    response = post(twilio.incoming_phone_numbers[0]["SmsUrl"], form)
    assert response.status_code == 200
    return ElementTree.fromstring(response.content).findtext("Message", "")
