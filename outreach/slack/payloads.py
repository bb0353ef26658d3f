"""The parts of Slack's requests that Dunwell reads."""

from typing import Annotated

from pydantic import BaseModel, Field

Id = Annotated[str, Field(pattern=r"^[\w.-]{1,40}$")]
DraftId = Annotated[int, Field(gt=0, lt=2**63)]


class Team(BaseModel):
    id: Id


class Person(BaseModel):
    id: Id
    username: str = ""


class Container(BaseModel):
    channel_id: Id
    message_ts: Id


class Action(BaseModel):
    action_id: str
    value: DraftId


class Input(BaseModel):
    value: str | None = None


class State(BaseModel):
    values: dict[str, dict[str, Input]]


class View(BaseModel):
    id: Id
    private_metadata: DraftId
    state: State

    @property
    def typed(self) -> dict[str, str]:
        inputs = (pair for block in self.state.values.values() for pair in block.items())
        return {name: (field.value or "").replace("\0", "").strip() for name, field in inputs}


class Interaction(BaseModel):
    """A press of a button has actions and a container; a submitted form has a view."""

    team: Team
    user: Person
    trigger_id: Annotated[str, Field(max_length=200)] = ""
    container: Container | None = None
    actions: list[Action] = []
    view: View | None = None


class Happening(BaseModel):
    type: str = ""


class Event(BaseModel):
    challenge: str = ""
    team_id: str = ""
    event: Happening = Happening()
