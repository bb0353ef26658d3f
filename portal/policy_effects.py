"""How two projections differ."""

from collections import Counter
from dataclasses import dataclass

from outreach.projection import Message, Projection, Routed


@dataclass(frozen=True)
class Effects:
    before: Projection
    after: Projection
    added: list[Message]
    dropped: list[Message]
    moved: list[tuple[Message, Message]]
    rerouted: list[tuple[Routed, Routed]]

    @property
    def alone_before(self) -> int:
        return sum(message.goes_by_itself for message in self.before.messages)

    @property
    def alone_after(self) -> int:
        return sum(message.goes_by_itself for message in self.after.messages)

    @property
    def rows(self) -> list[tuple[Message, Message | None, Message | None]]:
        """Each message that differs, then as it is now and as it would be."""
        rows: list[tuple[Message, Message | None, Message | None]] = [
            *((new, None, new) for new in self.added),
            *((old, old, None) for old in self.dropped),
            *((new, old, new) for old, new in self.moved),
        ]
        return sorted(rows, key=lambda row: (row[0].day, row[0].customer))


def compare(before: Projection, after: Projection) -> Effects:
    old, new = _by_identity(before), _by_identity(after)
    old_routes = {routed.case_id: routed for routed in before.routes}
    routes = ((old_routes.get(routed.case_id, routed), routed) for routed in after.routes)
    return Effects(
        before,
        after,
        added=[message for key, message in new.items() if key not in old],
        dropped=[message for key, message in old.items() if key not in new],
        moved=[(old[key], m) for key, m in new.items() if key in old and old[key].day != m.day],
        rerouted=[(was, now) for was, now in routes if was.route != now.route],
    )


def _by_identity(projection: Projection) -> dict[tuple[int, str, int], Message]:
    """A case's second friendly reminder is the same message under either policy."""
    seen: Counter[tuple[int, str]] = Counter()
    found: dict[tuple[int, str, int], Message] = {}
    for message in projection.messages:
        seen[message.case_id, message.stage] += 1
        found[message.case_id, message.stage, seen[message.case_id, message.stage]] = message
    return found
