"""Reads a request's body, and refuses what no database could store."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import IO, Any

from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from api.errors import TooLarge
from intake.readers.sheets import MAX_BYTES
from outreach.mail.reading import MOST_BYTES

MOST_JSON_BYTES = 2 * 1024**2
_DEEPEST = 10
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
Context = Mapping[str, Any] | None


def _check_size(context: Context, most: int) -> None:
    if context and int(context["request"].META["CONTENT_LENGTH"]) > most:
        raise TooLarge(f"This request is limited to {most // 1024**2} MB.")


class CheckedJson(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, context: Context = None) -> Any:
        _check_size(context, MOST_JSON_BYTES)
        try:
            value = json.loads(stream.read())
        except (ValueError, RecursionError) as fault:
            raise ParseError(f"The body is not valid JSON: {str(fault)[:100]}") from None
        _check(value, depth=0)
        return value


def _check(value: object, *, depth: int) -> None:
    if depth > _DEEPEST:
        raise ParseError("The body is nested too deeply.")
    if isinstance(value, str) and _NOT_TEXT.search(value):
        raise ParseError("The body holds a NUL character or a lone surrogate.")
    if isinstance(value, int | float) and not abs(value) < 2**63:
        raise ParseError("The body holds a number that is too large, or is not one.")
    if isinstance(value, dict | list):
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, depth=depth + 1)


class RawEmail(BaseParser):
    media_type = "message/rfc822"

    def parse(self, stream: IO[Any], media_type: str | None = None, context: Context = None) -> Any:
        _check_size(context, MOST_BYTES)
        return stream.read()


class Upload(MultiPartParser):
    def parse(self, stream: IO[Any], media_type: str | None = None, context: Context = None) -> Any:
        _check_size(context, MAX_BYTES + 64 * 1024)  # with room for the other fields
        return super().parse(stream, media_type, context)


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
