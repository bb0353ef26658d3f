"""ElevenLabs' SDK."""

from django.conf import settings
from elevenlabs.client import ElevenLabs

TIMEOUT = 3


def mp3_of(text: str) -> bytes:
    client = ElevenLabs(
        api_key=settings.ELEVENLABS_API_KEY,
        base_url=settings.ELEVENLABS_API_URL or None,
        timeout=TIMEOUT,
    )
    chunks = client.text_to_speech.convert(
        settings.ELEVENLABS_VOICE,
        text=text,
        model_id="eleven_flash_v2_5",
        output_format="mp3_22050_32",
        request_options={"max_retries": 0},
    )
    return b"".join(chunks)  # nothing is sent until it is read
