"""The admin and the portal show the same forms and pages, each in its own frame."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponseBase

View = Callable[..., HttpResponseBase]
Page = tuple[str, View, str]  # its path, its view and its name


@dataclass(frozen=True, slots=True)
class Door:
    address: Callable[[str, tuple[int, ...]], str]  # of a page, by its name and ids
    frame: Callable[
        [HttpRequest], Mapping[str, Any]
    ]  # what surrounds each page, and `frame` itself
