"""Gemini, Claude and an OpenAI-compatible server, each in its own wire format.

A test scripts what the model says: a dict for JSON, text as it is, or one of the faults below.
The last entry is repeated. An entry may be a function of the data that the model was given.
"""

import json
from threading import Event

from tests.fakes.http import FakeService, Response

KEY = "test-key"
REFUSES, IS_CUT_OFF, IS_RATE_LIMITED, IS_OVERLOADED, HANGS = (object() for _ in range(5))
TOKENS_IN, TOKENS_OUT = 700, 50


class FakeModel(FakeService):
    def __init__(self):
        self.script = []
        self.asked = []  # the data of each question
        self._over = Event()

    def __exit__(self, *error):
        self._over.set()
        super().__exit__(*error)

    def says(self, *script):
        self.script = list(script)

    def respond(self, request):
        if fault := self.check(request):
            return fault
        self.asked.append(json.loads(self.data_in(request.json)))
        said = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        said = said(self.asked[-1]) if callable(said) else said
        if said is HANGS:
            self._over.wait(30)
        if said in (HANGS, IS_OVERLOADED, IS_RATE_LIMITED):
            status = 429 if said is IS_RATE_LIMITED else self.overloaded
            return Response(status, self.error(status), {"retry-after-ms": "1"})
        if said in (REFUSES, IS_CUT_OFF):
            return Response(200, self.answer('{"reaso', stopped=said))
        return Response(200, self.answer(said if isinstance(said, str) else json.dumps(said)))

    def error(self, status):
        return {"error": {"code": status, "type": "api_error", "message": "Not now."}}

    def refuse_unless(self, condition, status):
        return None if condition else Response(status, self.error(status))


class FakeGemini(FakeModel):
    vendor, overloaded = "gemini", 503

    def check(self, request):
        config = request.json["generationConfig"]
        return (
            self.refuse_unless(request.headers["x-goog-api-key"] == KEY, 403)
            or self.refuse_unless(request.path.endswith("/models/test-model:generateContent"), 404)
            or self.refuse_unless(config["responseMimeType"] == "application/json", 400)
        )

    def data_in(self, body):
        return body["contents"][0]["parts"][0]["text"]

    def answer(self, text, stopped=None):
        usage = {
            "usageMetadata": {"promptTokenCount": TOKENS_IN, "candidatesTokenCount": TOKENS_OUT}
        }
        if stopped is REFUSES:
            return usage | {"promptFeedback": {"blockReason": "SAFETY"}}
        content = {"role": "model", "parts": [{"text": text}]}
        reason = "MAX_TOKENS" if stopped else "STOP"
        return usage | {"candidates": [{"content": content, "finishReason": reason}]}


class FakeClaude(FakeModel):
    vendor, overloaded = "anthropic", 529

    def check(self, request):
        body = request.json
        return (
            self.refuse_unless(request.headers["Authorization"] == f"Bearer {KEY}", 401)
            or self.refuse_unless(request.path == "/v1/messages", 404)
            or self.refuse_unless("temperature" not in body and body["max_tokens"], 400)
            or self.refuse_unless(body["output_config"]["format"]["type"] == "json_schema", 400)
        )

    def data_in(self, body):
        return body["messages"][0]["content"][0]["text"]

    def answer(self, text, stopped=None):
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "test-model",
            "content": [] if stopped is REFUSES else [{"type": "text", "text": text}],
            "stop_reason": {None: "end_turn", REFUSES: "refusal", IS_CUT_OFF: "max_tokens"}[
                stopped
            ],
            "usage": {"input_tokens": TOKENS_IN, "output_tokens": TOKENS_OUT},
        }


class FakeOpenAI(FakeModel):
    vendor, overloaded = "openai", 503

    def check(self, request):
        return self.refuse_unless(request.path == "/chat/completions", 404)

    def data_in(self, body):
        return body["messages"][-1]["content"]

    def answer(self, text, stopped=None):
        message = {"role": "assistant", "content": text}
        if stopped is REFUSES:
            message = {"role": "assistant", "content": None, "refusal": "No."}
        reason = "length" if stopped is IS_CUT_OFF else "stop"
        return {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "choices": [{"index": 0, "message": message, "finish_reason": reason}],
            "usage": {"prompt_tokens": TOKENS_IN, "completion_tokens": TOKENS_OUT},
        }
