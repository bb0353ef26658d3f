import json

import openai

from agents.asking import Completion, Question

_MOST_TOKENS = 2048


class OpenAICompatible:
    """Any server that speaks the chat completions API, such as llama.cpp, vLLM or Ollama."""

    def __init__(self, name: str, *, key: str, url: str, timeout: float) -> None:
        self.name = name
        # The SDK insists on a key, which a local server ignores.
        self._client = openai.OpenAI(
            api_key=key or "none", base_url=url or None, timeout=timeout, max_retries=1
        )

    def complete(self, question: Question) -> Completion:
        if question.pdf:
            return Completion("", failure="This kind of server cannot be sent a scanned PDF.")
        schema = question.schema.model_json_schema()
        # Many servers enforce the schema without showing it to the model.
        instructions = f"{question.instructions}\n\nThe schema: {json.dumps(schema)}"
        response = self._client.chat.completions.create(
            model=self.name,
            max_tokens=_MOST_TOKENS,
            messages=[
                {"role": "system", "content": instructions},
                {"role": "user", "content": question.data},
            ],
            response_format={
                "type": "json_schema",
                "json_schema": {"name": question.schema.__name__.strip("_"), "schema": schema},
            },
        )
        choice, usage = response.choices[0], response.usage
        stopped = "refusal" if choice.message.refusal else choice.finish_reason
        return Completion(
            choice.message.content or "",
            tokens_in=usage.prompt_tokens if usage else 0,
            tokens_out=usage.completion_tokens if usage else 0,
            failure="" if stopped == "stop" else f"The model stopped: {stopped}.",
        )
