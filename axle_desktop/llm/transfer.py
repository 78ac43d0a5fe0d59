"""Moving large files with progress and a hash. `download` is the only code in axle that uses a network."""

import hashlib
import os
import ssl
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from axle_desktop import files
from axle_desktop.errors import AxleError, BadInput, DriveError
from axle_desktop.language import tr
from axle_desktop.llm.manifest import Pin, PinnedFile
from axle_desktop.progress import Progress

TIMEOUT_SECONDS = 30
CHUNK = 64 * 1024


class DownloadFailed(AxleError):
    """A download stopped. What has arrived is kept, and the next try goes on from there."""


def _chunks(path: Path, step: str, progress: Progress) -> Iterator[bytes]:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            while chunk := file.read(8 * files.MB):
                yield chunk
                progress(step, file.tell(), size)
    except OSError as error:
        raise BadInput(
            tr(
                "{path} can't be read ({strerror}). Check the name and the drive.",
                path=path,
                strerror=error.strerror,
            )
        ) from error


def measure(path: Path, progress: Progress) -> PinnedFile:
    digest, size = hashlib.sha256(), 0
    for chunk in _chunks(path, tr("Checking {name}", name=path.name), progress):
        digest.update(chunk)
        size += len(chunk)
    return PinnedFile(name=path.name, size=size, sha256=digest.hexdigest())


def copy(source: Path, target: Path, sha256: str, progress: Progress) -> None:
    with files.replacing(target) as temporary:
        with temporary.open("wb") as file:
            file.writelines(_chunks(source, tr("Copying {name}", name=source.name), progress))
        files.sync(temporary)
        if measure(temporary, lambda _, *done: progress(tr("Checking the copy"), *done)).sha256 != sha256:
            raise DriveError(
                tr("The copy of {name} differs from it. Try again, or use another stick.", name=source.name)
            )


def download(pin: Pin, file: PinnedFile, folder: Path, progress: Progress) -> None:
    """Fetch one pinned file into `folder`, going on from where an earlier try stopped."""
    target = folder / file.name
    partial = target.with_name(f"{file.name}.part")
    with files.writing(target):
        if target.exists() and measure(target, progress) == file:
            return
        partial.touch()
        if partial.stat().st_size < file.size:
            _fetch(pin, file, partial, progress)
        if partial.stat().st_size < file.size:
            raise DownloadFailed(
                tr(
                    "Only a part of {name} arrived. Check the network and try again (the download goes on "
                    "where it stopped), or add the model from a stick.",
                    name=file.name,
                )
            )
        if measure(partial, progress).sha256 != file.sha256:
            partial.unlink()
            raise DownloadFailed(
                tr(
                    "What arrived isn't the pinned {name}: it was damaged, or the network wants a "
                    "sign-in. Try again on another network, or add the model from a stick.",
                    name=file.name,
                )
            )
        files.sync(partial)
        partial.replace(target)


def _fetch(pin: Pin, file: PinnedFile, partial: Path, progress: Progress) -> None:
    """Add to `partial`, and never shorten it: it may hold gigabytes that came over a slow line."""
    import requests
    import truststore

    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    url = f"{hub}/{pin.repository}/resolve/{pin.revision}/{file.name}"
    have = partial.stat().st_size
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    other = DownloadFailed(
        tr(
            "The network sent something else instead of {name}. Sign in to it and try again, or add the "
            "model from a stick.",
            name=pin.name,
        )
    )
    progress(tr("Downloading {name}", name=file.name), have, file.size)
    truststore.inject_into_ssl()  # An office's or a campus's network may need the system's certificates.
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if not response.ok:
                raise DownloadFailed(
                    tr(
                        "{hub} didn't hand over {name} (HTTP {status_code}): this network may block it. "
                        "Try another network, choose another model, or add the model from a stick.",
                        hub=hub,
                        name=pin.name,
                        status_code=response.status_code,
                    )
                )
            resumed = response.status_code == requests.codes.partial_content
            length = response.headers.get("Content-Length")
            web_page = response.headers.get("Content-Type", "").startswith("text/html")
            if web_page or not (resumed or length in (None, str(file.size))):
                raise other
            with partial.open("r+b") as out:
                out.seek(have if resumed else 0)
                for chunk in response.iter_content(CHUNK):
                    if not (resumed or length or chunk.startswith(_peek(out, len(chunk)))):
                        raise other
                    out.write(chunk)
                    progress(tr("Downloading {name}", name=file.name), out.tell(), file.size)
                    if out.tell() > file.size:
                        return
    except requests.RequestException as error:
        if _is_distrust(error):
            raise DownloadFailed(
                tr(
                    "The certificate of {hub} isn't trusted. Check this computer's date, try another "
                    "network, or add the model from a stick.",
                    hub=hub,
                )
            ) from error
        raise DownloadFailed(
            tr(
                "{hub} couldn't be reached, or the connection broke. Check the network and try again (the "
                "download goes on where it stopped), or add the model from a stick.",
                hub=hub,
            )
        ) from error
    finally:
        truststore.extract_from_ssl()


def _peek(file: BinaryIO, size: int) -> bytes:
    data = file.read(size)
    file.seek(-len(data), os.SEEK_CUR)
    return data


def _is_distrust(error: BaseException | None) -> bool:
    """Whether a certificate was refused. A handshake that was only cut off is an `SSLError` too."""
    return error is not None and (
        isinstance(error, ssl.SSLCertVerificationError) or _is_distrust(error.__context__)
    )
