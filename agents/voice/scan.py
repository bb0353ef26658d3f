"""Proves things about a graph without making a call. A test runs it."""

from collections.abc import Callable, Iterator

from agents.replies.folding import any_of
from agents.voice.graph import END, TRANSFER, Graph, Route, Slot
from agents.voice.machine import OWN_LINES
from agents.voice.terms import CHECKS, OBLIGATIONS
from agents.voice.values import Reason
from agents.voice.wording import BLANKS, CIRCUMSTANCES, PRIVATE_BLANKS, blanks_in

_OF_A_DEBT = any_of(r"debts?; invoices?; balance; owe[sd]?; overdue; pay\w*; paid; collect\w*")
_NEVER_VOLUNTEERED = ("agreed", "mandate", "choice", "anything_else")
_MUST_BE_HEARD_FIRST = {"promise": "terms", "plan": "terms", "charge_saved": "mandate"}


def faults_in(graph: Graph) -> list[str]:
    if unknown := list(_unknown_names(graph)):
        return unknown
    faults = [
        f"{name}: {fault}" for name in graph.paths for fault in _faults_of_a_path(graph, name)
    ]
    entered = _reached([graph.start, *graph.stops.values()], lambda path: _exits(graph, path))
    faults += [f"{name}: nothing leads to it" for name in graph.paths if name not in entered]
    for name, interrupt in graph.interrupts.items():
        if not interrupt.needs_identity and _names_the_debt(graph, interrupt.says + graph.withheld):
            faults.append(f"{name}: it names the debt before identity")
    raised = {route.escalates for route in graph.paths.values()}
    return faults + [f"nothing escalates for {reason}" for reason in Reason if reason not in raised]


def _unknown_names(graph: Graph) -> Iterator[str]:
    routes, interrupts = graph.paths.values(), graph.interrupts.values()
    lines = {line for route in routes for line in _lines(route)} | {*OWN_LINES, *graph.withheld}
    lines |= {line for interrupt in interrupts for line in interrupt.says}
    paths = {path for name in graph.paths for path in _exits(graph, name)}
    duties = {name for route in routes for name in route.obligations}
    duties |= {name for interrupt in interrupts for name in interrupt.obligations}
    blanks = {
        name for line in graph.lines for text in _texts(graph, line) for name in blanks_in(text)
    }
    circumstances = {name for wording in graph.lines.values() for name in wording.variants}
    for kind, unknown in {
        "line": lines - graph.lines.keys(),
        "path": (paths | {graph.start, *graph.stops.values()}) - {*graph.paths, END, TRANSFER},
        "obligation": duties - OBLIGATIONS.keys(),
        "check": {route.limit.check for route in routes if route.limit} - CHECKS.keys(),
        "sub-agent": {route.agent for route in routes} - {"", *graph.agents},
        "pivot table": {route.pivots for route in routes} - {"", *graph.pivots},
        "blank": blanks - BLANKS.keys(),
        "circumstance": circumstances - CIRCUMSTANCES.keys(),
    }.items():
        yield from (f"there is no {kind} called {name}" for name in sorted(unknown))


def _faults_of_a_path(graph: Graph, name: str) -> Iterator[str]:
    route = graph.paths[name]
    yield from (f"{field} has no ask" for field in route.fields if not route.asks.get(field))
    if not {END, TRANSFER} & _reached([name], lambda path: [graph.paths[path].then]):
        yield "it never reaches an end"
    # Any other field can be volunteered, and then its ask is never spoken.
    sure = [route.asks.get(f, ()) for f in route.fields if f in _NEVER_VOLUNTEERED]
    before = _told(graph, [*route.opening, *sure])
    for tell in sorted(set(route.tells) - before - _told(graph, list(route.closing))):
        yield f"it can close with {tell} unsaid"
    for obligation, tell in _MUST_BE_HEARD_FIRST.items():
        if obligation in route.obligations and (tell not in before or route.stands_if_cut_short):
            yield f"it can record {obligation} without a read-back"
    if not route.needs_identity and _names_the_debt(graph, _lines(route)):
        yield "it names the debt before identity"
    for other in (graph.paths[path] for path in _exits(graph, name) if path in graph.paths):
        if route.agent and other.agent not in ("", route.agent, *graph.agents[route.agent]):
            yield f"{route.agent} does not hand off to {other.agent}"
    # The machine guards pivots. Only the first path may lead on to the debt by itself.
    follows = (graph.paths.get(route.then), graph.paths.get(route.exhausted))
    is_open = not route.needs_identity and name != graph.start
    if is_open and any(other and other.needs_identity for other in follows):
        yield "it leads to the debt before identity"


def _told(graph: Graph, slots: list[Slot]) -> set[str]:
    """What is told whichever line of each slot is picked."""
    choices = ([set(graph.lines[line].tells) for line in slot] for slot in slots if slot)
    return {tell for tells in choices for tell in set.intersection(*tells)}


def _lines(route: Route) -> Slot:
    slots = [*route.opening, *route.asks.values(), *route.closing]
    return (*(line for slot in slots for line in slot), *(route.limit.says if route.limit else ()))


def _texts(graph: Graph, line: str) -> list[str]:
    return [graph.lines[line].text, *graph.lines[line].variants.values()]


def _names_the_debt(graph: Graph, lines: Slot) -> bool:
    texts = (text for line in lines for text in _texts(graph, line))
    return any(blanks_in(t) & PRIVATE_BLANKS.keys() or _OF_A_DEBT.search(t.lower()) for t in texts)


def _exits(graph: Graph, path: str) -> list[str]:
    route = graph.paths[path]
    limit = [route.limit.then] if route.limit else []
    return [route.then, route.exhausted, *limit, *graph.pivots_of(path).values()]


def _reached(starts: list[str], exits: Callable[[str], list[str]]) -> set[str]:
    reached, waiting = set(), list(starts)
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            waiting += [] if path in (END, TRANSFER) else exits(path)
    return reached
