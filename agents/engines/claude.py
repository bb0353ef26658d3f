from base64 import b64encode

import anthropic
from anthropic.types import ContentBlockParam

from agents.asking import Completion, Question

_MOST_TOKENS = 4096


class Claude:
    def __init__(self, name: str, *, key: str, url: str, timeout: float) -> None:
        self.name = name
        self._client = anthropic.Anthropic(
            api_key=key, base_url=url or None, timeout=timeout, max_retries=1
        )

    def complete(self, question: Question) -> Completion:
        content: list[ContentBlockParam] = [{"type": "text", "text": question.data}]
        if question.pdf:
            data = b64encode(question.pdf).decode()
            content.append(
                {
                    "type": "document",
                    "source": {"type": "base64", "media_type": "application/pdf", "data": data},
                }
            )
        # `create` rather than `parse`, which raises on a bad answer and loses its token count.
        schema = anthropic.transform_schema(question.schema)
        message = self._client.messages.create(
            model=self.name,
            max_tokens=_MOST_TOKENS,
            system=question.instructions,
            messages=[{"role": "user", "content": content}],
            output_config={"format": {"type": "json_schema", "schema": schema}},
        )
        is_whole = message.stop_reason == "end_turn"
        return Completion(
            "".join(block.text for block in message.content if block.type == "text"),
            tokens_in=message.usage.input_tokens,
            tokens_out=message.usage.output_tokens,
            failure="" if is_whole else f"The model stopped: {message.stop_reason}.",
        )
