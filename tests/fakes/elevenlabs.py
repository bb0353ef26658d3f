"""ElevenLabs' text to speech."""

from threading import Event

from tests.fakes.http import FakeService, Response

API_KEY, VOICE = "xi-test-key", "voice1"


class FakeElevenLabs(FakeService):
    def __init__(self):
        self.spoken = []
        self.is_down = self.hangs = False
        self._over = Event()

    def __exit__(self, *error):
        self._over.set()
        super().__exit__(*error)

    def respond(self, request):
        if request.headers["xi-api-key"] != API_KEY:
            return Response(401, {"detail": {"status": "invalid_api_key"}})
        if request.path.partition("?")[0] != f"/v1/text-to-speech/{VOICE}":
            return Response(404, {"detail": {"status": "voice_not_found"}})
        if self.hangs:
            self._over.wait(30)
        if self.is_down or self.hangs:
            return Response(503, {"detail": "Not now."})
        self.spoken.append(request.json["text"])
        return Response(200, b"ID3" + self.spoken[-1].encode(), {"Content-Type": "audio/mpeg"})
