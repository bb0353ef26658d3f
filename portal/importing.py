from django.http import HttpRequest, HttpResponse

from desk.door import Page
from desk.pages import show


def page(request: HttpRequest) -> HttpResponse:
    return show(request, "desk/notice", {"title": "import"})


PAGES: list[Page] = [("import/", page, "import")]
