"""Receipt codes: 12 random Crockford base32 characters and a check character."""

import hashlib
import unicodedata

from axle_desktop.errors import BadInput

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")
_LENGTH = 12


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


def from_bytes(seed: bytes) -> str:
    body = "".join(_ALPHABET[byte % 32] for byte in seed[:_LENGTH])
    return f"{body[:4]}-{body[4:8]}-{body[8:]}-{_check(body)}"


def parse_receipt(typed: str) -> str:
    """A typed code in its usual form. Case, spacing, dashes and look-alike letters are forgiven."""
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed))).upper().translate(_LOOKALIKES)
    if len(code) != _LENGTH + 1:
        raise BadInput(
            f"A receipt code has 13 letters and digits; this has {len(code)}. Check it and try again."
        )
    if not set(code) <= set(_ALPHABET) or _check(code[:-1]) != code[-1]:
        raise BadInput("That receipt code has a typing mistake. Check each character and try again.")
    return from_bytes(bytes(_ALPHABET.index(character) for character in code))


def session_id(receipt: str) -> str:
    """It lets any vault act on a withdrawal, and doesn't give the code away."""
    return hashlib.sha256(f"axle session {receipt}".encode()).hexdigest()[:32]
