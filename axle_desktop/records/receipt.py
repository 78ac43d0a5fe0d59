"""Receipt codes: 12 or 20 random Crockford base32 characters, and a check character."""

import hashlib
import unicodedata

from axle_desktop.errors import BadInput
from axle_desktop.language import tr

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")
SHORT, LONG = 12, 20
"""A long code, of 100 bits, is also the key to a session that waits on a laptop which seals."""


def _check(body: str) -> str:
    """A checksum over GF(32), which catches any one wrong character and any swap of two.

    Crockford's own check character needs five symbols that are hard to read out or to find on a keyboard.
    """
    total = 0
    for character in body:
        total = (total ^ _ALPHABET.index(character)) << 1
        if total & 32:
            total ^= 0b100101
    return _ALPHABET[total]


def from_bytes(seed: bytes, length: int = SHORT) -> str:
    body = "".join(_ALPHABET[byte % 32] for byte in seed[:length])
    return "-".join([*(body[start : start + 4] for start in range(0, length, 4)), _check(body)])


def parse_receipt(typed: str) -> str:
    """A typed code in its usual form. Case, spacing, dashes and look-alike letters are forgiven."""
    plain = (str(int(each)) if each.isdecimal() else each for each in unicodedata.normalize("NFKC", typed))
    code = "".join(filter(str.isalnum, plain)).upper().translate(_LOOKALIKES)
    if len(code) - 1 not in (SHORT, LONG):
        raise BadInput(
            tr(
                "A receipt code has 13 letters and digits, or 21; this has {count}. Check it and try again.",
                count=len(code),
            )
        )
    if not set(code) <= set(_ALPHABET) or _check(code[:-1]) != code[-1]:
        raise BadInput(tr("That receipt code has a typing mistake. Check each character and try again."))
    return from_bytes(bytes(_ALPHABET.index(character) for character in code), len(code) - 1)


def session_id(receipt: str) -> str:
    """It lets any vault act on a withdrawal, and doesn't give the code away."""
    return hashlib.sha256(f"axle session {receipt}".encode()).hexdigest()[:32]
