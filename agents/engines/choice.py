from functools import cache

from agents.asking import Model


@cache
def connect(
    *, vendor: str, name: str, key: str, url: str, timeout: float, vertex: str = ""
) -> Model:
    """Each SDK takes seconds to import, so only the one in use is."""
    if vendor == "gemini":
        from agents.engines.gemini import Gemini

        return Gemini(name, key=key, url=url, vertex=vertex, timeout=timeout)
    if vendor == "anthropic":
        from agents.engines.claude import Claude

        return Claude(name, key=key, url=url, timeout=timeout)
    from agents.engines.openai_compatible import OpenAICompatible

    return OpenAICompatible(name, key=key, url=url, timeout=timeout)
