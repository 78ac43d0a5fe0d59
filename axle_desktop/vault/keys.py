"""Passphrases, age keys and recovery files."""

import hashlib
import json
import re
import secrets
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import bech32
import pyrage
from pyrage import x25519
from xkcdpass import xkcd_password

from axle_desktop import files, language
from axle_desktop.errors import BadInput, NewerFormat
from axle_desktop.language import tr
from axle_desktop.signatures import AGE_HEADER, Signature
from axle_desktop.vault import places, signing

RECOVERY_FORMAT = 1


def new_passphrase() -> str:
    """Six words from the EFF's long list: about 77 bits. Without English, six numbers: about 80."""
    if language.root(language.in_use()) != language.ENGLISH:
        return " ".join(f"{secrets.randbelow(10_000):04}" for _ in range(6))
    words = xkcd_password.generate_wordlist("eff-long", min_length=3, max_length=9, valid_chars="[a-z]")
    return " ".join(secrets.choice(words) for _ in range(6))


def spellings(typed: str) -> list[str]:
    """What a typed passphrase may stand for: itself, then generated words with case and spacing forgiven."""
    exact = unicodedata.normalize("NFC", typed)
    digits = "".join(str(int(each)) for each in exact if each.isdecimal())
    if len(digits) == 24 and not any(map(str.isalpha, exact)):  # In any script, and with any spacing.
        return list(dict.fromkeys([exact, " ".join(re.findall("....", digits))]))
    return list(dict.fromkeys([exact, " ".join(exact.lower().replace("-", " ").replace(",", " ").split())]))


def encoded(passphrase: str) -> bytes:
    return passphrase.encode(errors="surrogatepass")


def new_identity() -> str:
    return str(x25519.Identity.generate())


def identity_from(receipt: str) -> str:
    """The age key that a participant's code stands for."""
    groups = bech32.convertbits(signing.derive(receipt, "axle participant key"), 8, 5)
    return bech32.bech32_encode("age-secret-key-", groups or []).upper()


def public_key(identity: str) -> str:
    return str(x25519.Identity.from_str(identity).to_public())


def is_public_key(key: str) -> bool:
    try:
        x25519.Recipient.from_str(key)
    except pyrage.RecipientError:
        return False
    return True


def fingerprint(key: str) -> str:
    """A public key, short enough to read out over the phone."""
    digits = f"{int.from_bytes(hashlib.sha256(key.encode()).digest()[:8]) % 10**12:012}"
    return f"{digits[:4]}-{digits[4:8]}-{digits[8:]}"


def seal(data: bytes, public_keys: Iterable[str]) -> bytes:
    return pyrage.encrypt(data, [x25519.Recipient.from_str(key) for key in public_keys])


class NotForThisKey(BadInput):
    """An age file that was encrypted to someone else."""


def unseal(data: bytes, identities: Iterable[str], name: str) -> bytes:
    try:
        return pyrage.decrypt(data, [x25519.Identity.from_str(identity) for identity in identities])
    except (pyrage.DecryptError, OSError) as error:
        if "no matching keys" in str(error).lower():
            raise NotForThisKey(
                tr(
                    "{name} belongs to another study, or its beginning is damaged. Check where it came from.",
                    name=name,
                )
            ) from error
        raise BadInput(
            tr("{name} is cut short or altered. Copy it again, or ask for a new one.", name=name)
        ) from error


def write_key(path: Path, identity: str) -> None:
    """Write the study key as the stock `age` tool expects it."""
    note = tr("# An axle study key. It opens every bundle of its study: store it away from every vault.")
    files.write_text(path, f"{note}\n# public key: {public_key(identity)}\n{identity}\n", private=True)


def key_in(text: str) -> str | None:
    """The study key in a file's text, or as it was typed from paper: in any case, with any spacing."""
    for found in re.findall("AGESECRETKEY(1[0-9A-Z]{58})", re.sub(r"[\s-]", "", text.upper())):
        with suppress(pyrage.IdentityError):
            return str(x25519.Identity.from_str(f"AGE-SECRET-KEY-{found}"))
    return None


def read_key(path: Path) -> str:
    if key := key_in(files.read_text(path, files.MB)):
        return key
    raise BadInput(
        tr("{name} holds no study key. Choose the file that was saved with the lead vault.", name=path.name)
    )


def write_recovery(vault: Path, passphrase: str, study_public_key: str) -> None:
    content = json.dumps({"format": RECOVERY_FORMAT, "passphrase": passphrase})
    files.write_bytes(
        places.recovery(vault), seal(content.encode(), [study_public_key]), over=Signature.RECOVERY
    )


def recover(path: Path, study_key: str) -> str:
    """The passphrase in a recovery file."""
    wrong_file = BadInput(
        tr("{name} isn't a recovery file. Choose the one whose name ends in .recovery.", name=path.name)
    )
    data = files.read_bytes(path, files.MB)
    if not data.startswith(AGE_HEADER):
        raise wrong_file
    try:
        content = json.loads(unseal(data, [study_key], path.name))
        if content["format"] > RECOVERY_FORMAT:
            raise NewerFormat(path.name, content["format"], RECOVERY_FORMAT)
        return str(content["passphrase"])
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise wrong_file from error
