from google import genai
from google.genai import types

from agents.asking import Completion, Question

_MOST_TOKENS = 8192  # thinking comes out of this too


class Gemini:
    def __init__(self, name: str, *, key: str, url: str, vertex: str, timeout: float) -> None:
        """`vertex` is PROJECT/LOCATION, or blank for the Gemini API."""
        self.name = name
        options = types.HttpOptions(
            base_url=url or None,
            timeout=round(timeout * 1000),
            retry_options=types.HttpRetryOptions(attempts=2, initial_delay=0.5, jitter=0.5),
        )
        project, _, location = vertex.partition("/")
        self._client = genai.Client(
            enterprise=bool(vertex),
            project=project or None,
            location=(location or "global") if vertex else None,
            api_key=key or None,
            http_options=options,
        )

    def complete(self, question: Question) -> Completion:
        parts = [types.Part.from_text(text=question.data)]
        if question.pdf:
            parts.append(types.Part.from_bytes(data=question.pdf, mime_type="application/pdf"))
        response = self._client.models.generate_content(
            model=self.name,
            contents=types.Content(role="user", parts=parts),
            config=types.GenerateContentConfig(
                system_instruction=question.instructions,
                response_mime_type="application/json",
                response_json_schema=question.schema.model_json_schema(),
                max_output_tokens=_MOST_TOKENS,
                automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
            ),
        )
        usage = response.usage_metadata or types.GenerateContentResponseUsageMetadata()
        return Completion(
            response.text or "",
            tokens_in=usage.prompt_token_count or 0,
            tokens_out=(usage.candidates_token_count or 0) + (usage.thoughts_token_count or 0),
            failure=_failure(response),
        )


def _failure(response: types.GenerateContentResponse) -> str:
    if not response.candidates:
        reason = response.prompt_feedback and response.prompt_feedback.block_reason
        return f"The prompt was blocked: {reason.value if reason else 'no reason given'}."
    reason_to_stop = response.candidates[0].finish_reason
    if reason_to_stop and reason_to_stop != types.FinishReason.STOP:
        return f"The model stopped: {reason_to_stop.value}."
    return ""
