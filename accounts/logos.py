"""The merchant's logo, for the pages that its customers see."""

from datetime import datetime
from io import BytesIO

from accounts.models import Logo, Role
from accounts.roles import require_role
from accounts.validation import BadValue
from ledger.actor import Actor
from ledger.lock import merchant_lock
from ledger.recording import Row, record
from ledger.tenancy import current_merchant_id

MOST_BYTES = 5 * 1024**2
_MOST_PIXELS = 25_000_000
_SHOWN_AT = (640, 160)  # twice the size on the page, for sharp screens


def set_logo(*, image: bytes | None, actor: Actor, now: datetime) -> None:
    """None removes it."""
    require_role(actor, Role.OWNER)
    png = None if image is None else _redrawn(image)
    with merchant_lock():
        Logo.objects.all().delete()
        if png:
            Logo.objects.create(merchant_id=current_merchant_id(), png=png)
        record(Row("merchant.changed", actor, output={"fields": ["logo"]}), now=now)


def _redrawn(image: bytes) -> bytes:
    """So that nothing but pixels is ever served."""
    from PIL import Image, ImageOps  # slow to import

    if len(image) > MOST_BYTES:
        raise BadValue("A logo is limited to 5 MB.")
    try:
        opened = Image.open(BytesIO(image), formats=["PNG", "JPEG", "WEBP", "GIF"])
        if opened.width * opened.height > _MOST_PIXELS:
            raise BadValue("A logo is limited to 25 million pixels.")
        upright = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise BadValue("A logo must be a PNG, JPEG, WebP or GIF image.") from None
    upright.thumbnail(_SHOWN_AT)
    upright.save(png := BytesIO(), "PNG")
    return png.getvalue()
