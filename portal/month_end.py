from django.http import HttpRequest, HttpResponse

from desk.door import Page
from desk.pages import show


def page(request: HttpRequest) -> HttpResponse:
    return show(request, "desk/notice", {"title": "month-end"})


PAGES: list[Page] = [("month-end/", page, "month-end")]
