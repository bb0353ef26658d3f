from desk.door import Page

PAGES: list[Page] = []
