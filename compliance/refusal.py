class Refusal(Exception):
    """A request that cannot be met, with a message fit to show the person who made it."""
