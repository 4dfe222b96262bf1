"""A picture: its type and size in words, and a copy that a model can be shown."""

import base64
import io
import re
import struct
import warnings

from PIL import Image, ImageOps

from extractors._document import Document
from extractors._errors import TooComplex, Unreadable
from extractors._formats.verbatim import file_name

MAX_PIXELS = 64_000_000
MAX_SCANS = 100
"""Each is a pass over every pixel, and may take only a few bytes. Encoders write about ten."""
LONGEST_SIDE = 1568
"""Models scale a larger picture down themselves, and some refuse one past 2,000."""
MOST_BYTES = 700_000
"""In base64, that stays under the megabyte at which some hosts refuse a tool's result."""

_TYPES = {"PNG": "png", "JPEG": "jpeg", "MPO": "jpeg", "GIF": "gif", "WEBP": "webp"}
_JPEG_SCAN = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e]")
_TOO_LARGE = f"This image has more than {MAX_PIXELS:,} pixels. Look for a smaller copy."


def read_image(body: bytes, url: str) -> Document:
    if body.startswith(b"\xff\xd8") and len(_JPEG_SCAN.findall(body)) > MAX_SCANS:
        raise TooComplex(f"This JPEG is drawn in more than {MAX_SCANS} passes. Look for another copy.")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(body), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image,
        ):
            kind, (width, height) = _TYPES[image.format or ""], image.size
            # A JPEG can be decoded at a fraction of its size.
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            if image.width * image.height > MAX_PIXELS:
                raise TooComplex(_TOO_LARGE)
            is_animated = kind != "jpeg" and getattr(image, "is_animated", False)
            image.load()
            is_usual = image.mode in ("RGB", "RGBA", "L", "P") and not is_animated and not image.getexif()
            if is_usual and max(width, height) <= LONGEST_SIDE and len(body) <= MOST_BYTES:
                shown = _data_address(kind, body)
            else:
                ImageOps.exif_transpose(image, in_place=True)
                shown = fit_for_models(image, is_photograph=kind == "jpeg")
    except Image.DecompressionBombError:
        raise TooComplex(_TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, struct.error):
        raise Unreadable("This image is damaged or incomplete. Fetch it again, or look for another copy.") from None
    words = f"An image (image/{kind}) of {width} × {height} pixels and {len(body):,} bytes."
    notes = ("The image is animated, and only its first frame is shown.",) if is_animated else ()
    return Document(markdown=words, title=file_name(url), source="image", image=shown, notes=notes)


def fit_for_models(image: Image.Image, *, is_photograph: bool = False) -> str:
    """`image` as a `data:` address. A drawing stays a PNG if it fits, since JPEG blurs small text."""
    if image.mode.startswith("I"):
        image = image.convert("I").point(lambda shade: shade / 256).convert("L")
    # Shades of grey take a quarter of the memory, and any other mode would be scaled without smoothing.
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if not is_photograph and len(packed := _encode(image, "PNG", compress_level=3)) <= MOST_BYTES:
        return _data_address("png", packed)
    opaque = Image.new("RGB", image.size, "white")
    opaque.paste(image, mask=image if image.mode == "RGBA" else None)
    while len(packed := _encode(opaque, "JPEG", quality=85)) > MOST_BYTES:
        opaque.thumbnail((max(opaque.size) * 3 // 4,) * 2)
    return _data_address("jpeg", packed)


def _encode(image: Image.Image, format: str, **settings: int) -> bytes:
    packed = io.BytesIO()
    image.save(packed, format, **settings)
    return packed.getvalue()


def _data_address(kind: str, packed: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(packed).decode()}"
