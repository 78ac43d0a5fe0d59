"""Pictures. The check and the window decode them with the same library, so one that passes can be shown."""

import io
import re
from typing import TYPE_CHECKING

from axle_desktop.errors import BadInput

if TYPE_CHECKING:
    from PIL.Image import Image

NOUN = "picture"
LONGEST_SIDE = 4_096
"""A larger picture is scaled down to this on import."""
_MOST_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
_GPS = 0x8825
_PLACE = re.compile("latitude|longitude|location|gps|geotag|city", re.IGNORECASE)


def _opened(data: bytes) -> "Image":
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        if picture.width * picture.height > _MOST_PIXELS:
            raise Image.DecompressionBombError
        if getattr(picture, "is_animated", False) and picture.format != "MPO":  # MPO is a phone's photo.
            raise BadInput("is an animation, or has several pages. Save one still picture from it.")
        picture.load()
    except Image.DecompressionBombError:
        raise BadInput(f"has over {_MOST_PIXELS:,} pixels. Scale it down.") from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise BadInput("is damaged, or isn't a PNG, JPEG or WebP picture. Save it again as one.") from None
    return picture


def shown(data: bytes) -> "Image":
    """The picture the right way up, in 8 bits a channel, with none of the file's metadata."""
    from PIL import Image, ImageOps

    picture = ImageOps.exif_transpose(_opened(data))
    if picture.mode.startswith("I"):  # Converting would clip 16 bits, and leave a white page.
        picture = picture.convert("I").point(lambda level: level / 257)
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    return Image.frombytes(picture.mode, picture.size, picture.tobytes())


def tells_place(data: bytes) -> bool:
    """Whether its metadata may say where it was taken. Raises BadInput unless it can be shown."""
    picture = _opened(data)
    notes = {name: value for name, value in picture.info.items() if name != "icc_profile"}
    return _GPS in picture.getexif() or "photoshop" in notes or bool(_PLACE.search(repr(notes)))


def cleaned(data: bytes, largest: int) -> tuple[bytes, str]:
    """The pixels alone, and the file's ending: PNG for a screenshot, and JPEG for a photo or a large one."""
    photo, picture = data.startswith(b"\xff\xd8"), shown(data)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if not photo:
        picture.save(out := io.BytesIO(), "PNG")
        if out.tell() <= largest or picture.mode == "RGBA":
            return out.getvalue(), ".png"
    picture.save(out := io.BytesIO(), "JPEG", quality=90)
    return out.getvalue(), ".jpg"


def small(data: bytes, width: int, height: int) -> tuple[bytes, int]:
    """As a PNG file that fits twice these lengths, for print; and the width to print it at."""
    picture = shown(data)
    scale = min(width / picture.width, height / picture.height, 1)
    printed = round(picture.width * scale)
    picture.thumbnail((2 * width, 2 * height))
    picture.save(out := io.BytesIO(), "PNG")
    return out.getvalue(), printed
