"""The agent's voice. Without it, or when it fails, Twilio's own speaks."""

import hashlib
import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from django.conf import settings

from ledger.tenancy import current_merchant_id
from outreach.phone.models import Clip

logger = logging.getLogger(__name__)

_MOST_SECONDS = 3  # in all: the SDK's own limit starts again with every chunk


def clip_url(text: str, *, now: datetime) -> str:
    if not (text and settings.ELEVENLABS_API_KEY and settings.ELEVENLABS_VOICE):
        return ""
    digest = hashlib.sha256(f"{settings.ELEVENLABS_VOICE} {text}".encode()).hexdigest()
    clip = Clip.objects.filter(digest=digest).defer("mp3").first()
    if clip is None:
        thread = ThreadPoolExecutor(1)
        try:
            mp3 = thread.submit(_mp3_of, text).result(_MOST_SECONDS)
        except Exception as error:  # whatever it is, someone is waiting on the line
            logger.warning("ElevenLabs did not speak: %s", type(error).__name__)
            return ""
        finally:
            thread.shutdown(wait=False)
        if not mp3:
            return ""
        clip = Clip.objects.create(
            merchant_id=current_merchant_id(), digest=digest, mp3=mp3, made_at=now
        )
    return f"{settings.DUNWELL_BASE_URL}/hooks/speech/{clip.token}.mp3"


def _mp3_of(text: str) -> bytes:
    from outreach.phone.elevenlabs import mp3_of  # the SDK is slow to import

    return mp3_of(text)
