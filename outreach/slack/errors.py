"""How a call to Slack can fail. Apart from the client, whose SDK is slow to import."""

from compliance.refusal import Refusal


class SlackFailed(Refusal):
    pass


class TryLater(SlackFailed):
    """Nothing was done."""

    def __init__(self, seconds: int) -> None:
        super().__init__("Slack is busy or out of reach. Try again in a minute.")
        self.seconds = seconds


class NoAnswer(SlackFailed):
    """It may have been done."""

    def __init__(self) -> None:
        super().__init__("Slack did not answer. Try again in a minute.")


class TokenLost(SlackFailed):
    def __init__(self) -> None:
        super().__init__("Slack no longer lets Dunwell in. Connect it again.")


class ChannelLost(SlackFailed):
    def __init__(self) -> None:
        super().__init__(
            "Dunwell is not in that channel, or may not post there. "
            "Type /invite @Dunwell in the channel, and then choose it again."
        )


class Declined(SlackFailed):
    def __init__(self, code: str) -> None:
        super().__init__(f"Slack refused ({code}).")
