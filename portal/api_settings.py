from django.http import HttpRequest, HttpResponse

from desk.door import Page
from desk.pages import show


def page(request: HttpRequest) -> HttpResponse:
    return show(request, "desk/notice", {"title": "api"})


PAGES: list[Page] = [("settings/api/", page, "api")]
