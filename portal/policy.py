from django.http import HttpRequest, HttpResponse

from desk.door import Page
from desk.pages import show


def page(request: HttpRequest) -> HttpResponse:
    return show(request, "desk/notice", {"title": "policy"})


PAGES: list[Page] = [
    ("settings/policy/", page, "policy"),
    ("customers/<int:pk>/policy/", page, "customer-policy"),
]
