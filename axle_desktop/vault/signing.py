"""Ed25519 signatures. Each vault has a signing key, and the lead vault's is the study's."""

import re

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF


def derive(secret: str, purpose: str) -> bytes:
    """The key that a random secret stands for, by HKDF-SHA256. Each purpose gives an unrelated one."""
    return HKDF(SHA256(), 32, salt=None, info=purpose.encode()).derive(secret.encode())


def _private(identity: str) -> Ed25519PrivateKey:
    """It follows from the vault's age key, so that copies made before vaults signed all sign alike."""
    return Ed25519PrivateKey.from_private_bytes(derive(identity, "axle signing key"))


def signer(identity: str) -> str:
    """The public key, in hex, by which this vault's signatures are checked."""
    return _private(identity).public_key().public_bytes_raw().hex()


def sign(identity: str, message: bytes) -> str:
    return _private(identity).sign(message).hex()


def verifies(signer: str, signature: str, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(bytes.fromhex(signer)).verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return bool(re.fullmatch("[0-9a-f]{64}", signer))
