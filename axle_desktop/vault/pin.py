"""A short PIN for getting back into an open vault. It is never stored, and encrypts nothing."""

import hmac

from axle_desktop.errors import BadInput
from axle_desktop.language import tr

TRIES = 5
SHORTEST, LONGEST = 4, 12


def _digits(typed: str) -> str:
    """In whichever script the keyboard writes them. Empty if there is anything but digits and spaces."""
    typed = "".join(typed.split())
    return "".join(str(int(each)) for each in typed) if typed.isdecimal() else ""


class Pin:
    def __init__(self) -> None:
        self._digits, self._wrong = "", 0

    @property
    def usable(self) -> bool:
        """After five wrong tries it isn't, until the passphrase has been typed."""
        return bool(self._digits) and self._wrong < TRIES

    def set(self, typed: str) -> None:
        if not SHORTEST <= len(_digits(typed)) <= LONGEST:
            raise BadInput(
                tr(
                    "A PIN has {shortest} to {longest} digits, and nothing else.",
                    shortest=SHORTEST,
                    longest=LONGEST,
                )
            )
        self._digits, self._wrong = _digits(typed), 0

    def tried(self, typed: str, *, passphrase: bool) -> bool:
        """Count a try, and say whether it lets the host in. `passphrase` is whether it was that."""
        right = passphrase or (self.usable and hmac.compare_digest(_digits(typed), self._digits))
        self._wrong = 0 if right else self._wrong + bool(typed.strip())
        return right
