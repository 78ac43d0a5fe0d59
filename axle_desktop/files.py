"""Reading and writing files so that a crash, a full disk or a pulled stick leaves the old file whole."""

import errno
import hashlib
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from axle_desktop.caches import forget
from axle_desktop.errors import AxleError, BadInput, DiskFull, DriveError
from axle_desktop.language import tr
from axle_desktop.signatures import PAGE_SIZE, Signature, signature

MB = 1024 * 1024
_WINDOWS_IN_USE = (32, 33)


def explain(error: OSError, path: Path) -> AxleError:
    """The message for a person whose write to `path` failed."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return DiskFull(
            tr(
                "There is no room for {path}. Free some space or use another drive, then try again.",
                path=path,
            )
        )
    if error.errno == errno.EFBIG:
        return DiskFull(
            tr("{path} is too large for that drive. Use another drive, formatted as exFAT.", path=path)
        )
    if _in_use(error, path):
        return DriveError(
            tr("{path} is open in another program, such as Excel. Close it, then try again.", path=path)
        )
    if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM):
        return DriveError(
            tr("{path} can't be written: that place is read-only. Unlock it or choose another.", path=path)
        )
    if error.errno in (errno.ENOENT, errno.ENOTDIR):
        return DriveError(
            tr("The folder for {path} isn't there. Plug the drive back in or choose another.", path=path)
        )
    if error.errno in (errno.EISDIR, errno.EEXIST):
        return BadInput(tr("Something else already has the name {path}. Choose another name.", path=path))
    return DriveError(
        tr(
            "Writing {path} failed ({strerror}). Plug the drive back in or use another.",
            path=path,
            strerror=error.strerror,
        )
    )


def _in_use(error: OSError, path: Path) -> bool:
    """Windows often reports a file that another program holds as a plain lack of permission."""
    if getattr(error, "winerror", None) in _WINDOWS_IN_USE or error.errno in (errno.EBUSY, errno.ETXTBSY):
        return True
    writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return error.errno == errno.EACCES and writable and path.is_file()


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's errors into messages while `path` is written."""
    try:
        yield
    except OSError as error:
        raise explain(error, path) from error


def is_folder(path: Path) -> bool:
    """False too where the drive is locked or can't be read."""
    try:
        return path.is_dir()
    except OSError:
        return False


def make_folder(path: Path) -> None:
    with writing(path):
        path.mkdir(parents=True, exist_ok=True)


def require_replaceable(path: Path, over: Signature | None = None) -> None:
    """Refuse to write over a file that may be the only copy, unless the caller names its kind in `over`."""
    with writing(path):
        found = signature(path)
    if found not in (None, Signature.KIT, over):
        raise BadInput(
            tr(
                "{path} is {found}, which is never written over. Choose another name.",
                path=path,
                found=tr(found),
            )
        )


@contextmanager
def replacing(path: Path, *, over: Signature | None = None) -> Iterator[Path]:
    """Yield a temporary name beside `path`, which takes its place only if the block succeeds."""
    require_replaceable(path, over)
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with writing(path):
            yield temporary
            sync(temporary)
            temporary.replace(path)
            _sync_folder(path.parent)
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_bytes(path: Path, data: bytes, *, private: bool = False, over: Signature | None = None) -> None:
    """Write under a temporary name, sync, read back, then rename."""
    with replacing(path, over=over) as temporary:
        temporary.touch(0o600 if private else 0o666)
        temporary.write_bytes(data)
        sync(temporary)
        if temporary.read_bytes() != data:
            raise DriveError(
                tr("{path} read back differently from what was written. Use another drive.", path=path)
            )


def write_text(path: Path, text: str, *, private: bool = False) -> None:
    write_bytes(path, text.encode(), private=private)


def sync(path: Path) -> None:
    """Flush a file to its drive and make the next read come from the drive, not from memory."""
    with path.open("rb+") as file:
        os.fsync(file.fileno())
        if sys.platform == "darwin":
            import fcntl

            with suppress(OSError):  # Not every file system offers it.
                fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)
    forget(path)


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some sticks can't sync a folder.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def remove(path: Path) -> None:
    """Delete a file or a folder. On a stick, macOS deletes each file's hidden twin along with it."""

    def unless_gone(function: object, name: str, failure: tuple[object, BaseException, object]) -> None:
        if not isinstance(failure[1], FileNotFoundError):
            raise failure[1]

    with writing(path):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, onerror=unless_gone)
        else:
            path.unlink(missing_ok=True)
        path.with_name(f"._{path.name}").unlink(missing_ok=True)


def remove_leftovers(folder: Path, name: str = "") -> None:
    """Delete what `replacing` left when it was cut short: for the file of this name, or for any."""
    with suppress(OSError, AxleError):
        for path in list(folder.iterdir()):
            if path.name.startswith(f".{name}." if name else ".") and ".part" in path.name[len(name) :]:
                remove(path)


def stamp(path: Path) -> str:
    """Tells one writing of an encrypted file from every other, by its first page. Empty if unreadable."""
    try:
        with path.open("rb") as file:
            return hashlib.sha256(file.read(PAGE_SIZE)).hexdigest()[:32]
    except OSError:
        return ""


def shown(path: Path) -> str:
    """A path as text that can be stored or printed, even if its bytes aren't UTF-8."""
    return str(path).encode(errors="replace").decode()


def unreadable(error: OSError, path: Path) -> BadInput:
    return BadInput(
        tr(
            "{path} can't be read ({strerror}). Check the name and the drive.",
            path=path,
            strerror=error.strerror,
        )
    )


def read_bytes(path: Path, limit: int) -> bytes:
    """A whole file, refused without being read if it is longer than `limit` bytes."""
    return read_start(path, -1, limit)


def read_start(path: Path, count: int, limit: int) -> bytes:
    """The first `count` bytes of a file that may be `limit` bytes long."""
    try:
        if path.stat().st_size > limit:
            raise BadInput(
                tr(
                    "{name} is over the limit of {limit} MB. Check that it's the right file.",
                    name=path.name,
                    limit=limit // MB,
                )
            )
        with path.open("rb") as file:
            return file.read(count)
    except OSError as error:
        raise unreadable(error, path) from error


def read_text(path: Path, limit: int) -> str:
    """A text file that a person saved, in whichever encoding their program chose."""
    import charset_normalizer

    match = charset_normalizer.from_bytes(read_bytes(path, limit)).best()
    if match is None:
        raise BadInput(tr("{name} isn't a text file. Save it again as UTF-8 text.", name=path.name))
    return str(match)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
