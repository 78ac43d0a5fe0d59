"""Moving large files with progress and a hash. `download` is the only code in axle that uses a network."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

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
        if measure(partial, progress).sha256 != file.sha256:
            partial.unlink()
            raise DownloadFailed(
                tr(
                    "What arrived isn't the pinned {name}: it was damaged, or the network wants a sign-in. "
                    "Try again on another network, or add the model from a stick.",
                    name=file.name,
                )
            )
        files.sync(partial)
        partial.replace(target)


def _fetch(pin: Pin, file: PinnedFile, partial: Path, progress: Progress) -> None:
    import requests

    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")
    url = f"{hub}/{pin.repository}/resolve/{pin.revision}/{file.name}"
    have = partial.stat().st_size
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
    progress(tr("Downloading {name}", name=file.name), have, file.size)
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if not response.ok:
                raise DownloadFailed(
                    tr(
                        "{hub} didn't hand over {name} (HTTP {status_code}): this network may block it. Try "
                        "another network, choose another model, or add the model from a stick.",
                        hub=hub,
                        name=pin.name,
                        status_code=response.status_code,
                    )
                )
            # A sign-in page in place of the file must not cost the gigabytes that have already arrived.
            if response.headers.get("Content-Type", "").startswith("text/html"):
                raise DownloadFailed(
                    tr(
                        "The network sent a web page instead of {name}. Sign in to it and try again, or "
                        "add the model from a stick.",
                        name=pin.name,
                    )
                )
            with partial.open(
                "ab" if response.status_code == requests.codes.partial_content else "wb"
            ) as out:
                for chunk in response.iter_content(CHUNK):
                    out.write(chunk)
                    progress(tr("Downloading {name}", name=file.name), out.tell(), file.size)
                    if out.tell() > file.size:
                        return
    except requests.exceptions.SSLError as error:
        raise DownloadFailed(
            tr(
                "The certificate of {hub} isn't trusted. Check this computer's date, try another network,"
                " or add the model from a stick.",
                hub=hub,
            )
        ) from error
    except requests.RequestException as error:
        raise DownloadFailed(
            tr(
                "{hub} couldn't be reached, or the connection broke. Check the network and try again (the"
                " download goes on where it stopped), or add the model from a stick.",
                hub=hub,
            )
        ) from error
