from desk.door import Page

PAGES: list[Page] = []


def context() -> dict[str, object]:
    return {}
