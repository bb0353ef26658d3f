from django.http import HttpRequest, HttpResponse

from desk.door import Page
from desk.pages import show


def page(request: HttpRequest) -> HttpResponse:
    return show(request, "desk/notice", {"title": "voice"})


PAGES: list[Page] = [("settings/voice/", page, "voice")]
