from django.template import Library
from django.templatetags.static import static
from django.utils.html import format_html

from desk.visit import current_visit

register = Library()


@register.simple_tag
def page(name: str, *ids: int) -> str:
    """Like `url`, for whichever door the member came in by."""
    return current_visit().door.address(name, ids)


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )
