from cases.snapshot import Snapshot
from desk.door import Page

PAGES: list[Page] = []


def case_panel(snapshot: Snapshot) -> dict[str, object]:
    return {}


def settings_panel() -> dict[str, object]:
    return {}
