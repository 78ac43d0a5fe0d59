"""Moving data between vaults: writing kits, bundles and updates, merging, and withdrawing."""

import secrets
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import regex

from axle_desktop import assets, clock, files, logbook
from axle_desktop.errors import AxleError, BadInput, Cancelled, DiskFull, DriveError
from axle_desktop.exchange import bundles, carrying, finding, kits, reading, trust, updates
from axle_desktop.exchange.container import Kind
from axle_desktop.exchange.results import FileResult, Merged
from axle_desktop.language import tr
from axle_desktop.progress import Progress, silent
from axle_desktop.published import reader
from axle_desktop.records import fieldwork
from axle_desktop.records.receipt import parse_receipt, session_id
from axle_desktop.records.session import Tombstone
from axle_desktop.signatures import Signature, signature
from axle_desktop.vault import backups, deciding, drives, keys, merging, places, tombstones
from axle_desktop.vault.contents import Contents
from axle_desktop.vault.post import Laptop
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import packaged

SUFFIXES = finding.SUFFIXES
_MOST_NAMED = 10


@dataclass(frozen=True)
class Written:
    """A kit, bundle or update that was written and read back."""

    path: Path
    warnings: list[str]
    number: int = 0
    """A bundle's or an update's."""
    sessions: int = 0
    on_own_disk: bool = False


def file_stem(name: str) -> str:
    """A site's or a study's name, fit for a file on any system."""
    return regex.sub(r"[^\w]+", "-", name.lower()).strip("-")[:50] or "study"


def bundle_name(vault: Vault) -> str:
    """It ends in random letters, since a cloned laptop has the same site, code and number."""
    held = vault.settings
    parts = (file_stem(held.site), keys.fingerprint(held.public_key)[:4], clock.now().date())
    return "-".join(map(str, (*parts, held.bundle_number + 1, secrets.token_hex(3)))) + Kind.BUNDLE.suffix


def kit_name(vault: Vault) -> str:
    return f"{file_stem(vault.study.design.name)}{Kind.KIT.suffix}"


def update_name(vault: Vault) -> str:
    return (
        f"{file_stem(vault.study.design.name)}-update-{vault.settings.update_number + 1}{Kind.UPDATE.suffix}"
    )


def _require_destination(path: Path, kind: Kind) -> None:
    with files.writing(path):
        taken = path.is_file()
    if taken and path.suffix.lower() != kind.suffix:
        raise BadInput(
            tr(
                "{path} exists and isn't a {suffix} file, so it is left alone. Choose another name.",
                path=path,
                suffix=kind.suffix,
            )
        )
    files.require_replaceable(path, None if kind is Kind.KIT else Signature.SEALED)


def _make_way(vault: Vault, path: Path) -> list[str]:
    """A bundle or update that is there, and that this vault doesn't cover, is kept under another name."""
    told = []
    with files.writing(path):
        if signature(path) is Signature.SEALED and files.stamp(path) not in vault.post.covered():
            names = (path.with_stem(f"{path.stem} (earlier {number})") for number in count(1))
            kept = path.rename(next(name for name in names if not name.exists()))
            told.append(
                tr(
                    "{name} was there already, perhaps from another computer. It is now {other_name}.",
                    name=path.name,
                    other_name=kept.name,
                )
            )
    return told


def own_disk_warning(vault: Vault, place: Path) -> list[str]:
    """A warning if something meant for a stick was put on this computer's own disk."""
    if drives.same_disk(place, assets.home()) or drives.same_disk(place, vault.path):
        return [
            tr(
                "{place} is on the vault's or the computer's own disk, not on a stick. Do it again with a"
                " stick.",
                place=place,
            )
        ]
    return []


def write_bundle(vault: Vault, path: Path, progress: Progress = silent, *, leaves: bool = True) -> Written:
    """Unless it `leaves` this computer, its sessions are still listed as not handed over."""
    _require_destination(path, Kind.BUNDLE)
    packed = bundles.make(vault, progress)
    progress(tr("Writing and reading back"), 0, 0)
    told = _make_way(vault, path)
    carrying.write(path, packed.data, vault.shelf, {each.id for each in vault.summaries()}, progress)
    if packed.left_out:
        told.append(
            tr(
                "Researchers' entries that can't be read, and were left out: {left_out}.",
                left_out=packed.left_out,
            )
        )
    try:
        with vault.transaction():
            vault.change(bundle_number=packed.number)
            vault.post.note_written(packed.carried if leaves else ())
            vault.post.cover(files.stamp(path))
    except (DiskFull, DriveError) as error:
        told.append(
            tr(
                "The bundle is whole, but its sessions will still be listed as not handed over. {error}",
                error=error,
            )
        )
    logbook.note("wrote a bundle", number=packed.number, sessions=packed.sessions, warnings=len(told))
    return Written(path, told, packed.number, packed.sessions)


def hand_over(vault: Vault, stick: Path, progress: Progress = silent) -> Written:
    """Write a bundle into a folder that is meant to be on a stick."""
    misplaced = own_disk_warning(vault, stick)
    written = write_bundle(vault, stick / bundle_name(vault), progress, leaves=not misplaced)
    return replace(written, warnings=misplaced + written.warnings, on_own_disk=bool(misplaced))


def _need_new_app(vault: Vault, laptops: Iterable[Laptop], kind: Kind) -> list[str]:
    needed = kits.format_needed(vault)
    behind = [f"{each.site} ({each.code})" for each in laptops if each.format < needed]
    if not behind:
        return []
    missed = ", or hear of any withdrawal in it" if kind is Kind.UPDATE else ""
    return [f"These laptops need the new app before they can open this {kind}{missed}: {', '.join(behind)}."]


def write_kit(vault: Vault, path: Path) -> Written:
    vault.require_lead("write a kit")
    _require_destination(path, Kind.KIT)
    files.write_bytes(path, kits.make(vault))
    laptops = (each for each in vault.post.laptops() if each.role != Role.CODER and not each.retired)
    return Written(path, _need_new_app(vault, laptops, Kind.KIT))


def laptops(vault: Vault) -> list[Laptop]:
    """The other vaults whose bundles have been merged."""
    return vault.post.laptops()


def confirm(vault: Vault, laptop: Laptop, confirmed: bool = True) -> None:
    """Let a laptop open the updates written from now on, or stop it."""
    vault.require_lead("confirm a laptop")
    vault.post.confirm(laptop, confirmed)


def retire(vault: Vault, laptop: Laptop, retired: bool = True) -> list[str]:
    """Send a lost laptop no more updates and hold its new bundles, or undo that. Returns warnings."""
    if not vault.settings.study_key:
        vault.require_lead("retire a laptop")
    vault.post.retire(laptop, retired)
    return vault.try_back_up()


def laptop_with(vault: Vault, code: str) -> Laptop:
    """The laptop with this code, however its digits are spaced."""
    digits = "".join(str(int(each)) for each in code if each.isdecimal())
    for laptop in vault.post.laptops():
        if laptop.code.replace("-", "") == digits:
            return laptop
    raise BadInput(
        tr("No laptop has the code {code}. `axle status` lists those whose bundles were merged.", code=code)
    )


def confirm_codes(vault: Vault, codes: Sequence[str], ask: Callable[[Laptop], bool]) -> list[Laptop]:
    """Confirm the new laptops with these codes, or `all`, or that `ask` accepts. Returns the others."""
    vault.require_lead("write an update")
    named = [laptop_with(vault, code) for code in codes if code != "all"]
    for laptop in named:
        if laptop.retired:
            raise BadInput(
                tr(
                    "Laptop {code} is retired. If it is found, use `axle retire --undo` first.",
                    code=laptop.code,
                )
            )
    for laptop in vault.post.laptops():
        if laptop.awaits_confirmation and ("all" in codes or laptop in named or ask(laptop)):
            vault.post.confirm(laptop)
    return [laptop for laptop in vault.post.laptops() if laptop.awaits_confirmation]


def write_update(vault: Vault, path: Path) -> Written:
    vault.require_lead("write an update")
    _require_destination(path, Kind.UPDATE)
    confirmed = [each for each in vault.post.laptops() if each.confirmed]
    if not confirmed:
        raise BadInput(
            tr(
                "No laptop is confirmed, so nobody could open an update. Merge a bundle from each, then "
                "confirm them on the Sites page or with `axle update --confirm`."
            )
        )
    vault.change(update_number=(number := vault.settings.update_number + 1))
    data = updates.make(vault, confirmed)
    told = _make_way(vault, path)
    files.write_bytes(path, data, over=Signature.SEALED)
    with suppress(DiskFull, DriveError):
        vault.post.cover(files.stamp(path))
    logbook.note("wrote an update", number=number, laptops=len(confirmed))
    return Written(path, told + _need_new_app(vault, confirmed, Kind.UPDATE) + vault.try_back_up(), number)


def merge(
    vault: Vault, paths: Iterable[Path], progress: Progress = silent, *, accept: bool = False
) -> Merged:
    """Take in files and folders. Each file goes in whole or not at all, and a bad one blocks no other.

    With `accept`, so do the files that an earlier merge held for a decision.
    """
    found, passed_over = _gather(paths, vault)
    accepted = set(held_files(vault)) if accept else set()
    merged = merge_each(vault, found, lambda path: reading.read(path, vault, progress), progress, accepted)
    merged.warnings.extend(passed_over)
    return merged


def held_files(vault: Vault) -> dict[Path, str]:
    """The files that wait for a decision, each with the reason and with what it would change."""
    return {Path(path): why for path, why in vault.settings.held_files.items()}


def turn_down(vault: Vault, path: Path) -> None:
    """Stop listing a held file. The file itself is left alone."""
    if (held := vault.settings.held_files).pop(str(path.absolute()), None):
        vault.change(held_files=held)


def _merge_one(
    vault: Vault, contents: Contents, progress: Progress, accepted: bool
) -> tuple[FileResult, list[str]]:
    """What became of a file, and warnings."""
    path = contents.path
    if not accepted and (why := trust.doubt(vault, contents)):
        plan = merging.preview(vault, contents, progress)
        if not (stake := trust.at_stake(vault, plan)):
            return FileResult(path, contents.source, notes=[why, tr("It holds nothing new.")]), plan.warnings
        why = tr(
            "{why} Taking it in would mean {stake}. Keep the file until you have decided.",
            why=why,
            stake=stake,
        )
        vault.change(held_files=vault.settings.held_files | {str(path.absolute()): why})
        return FileResult(path, refusal=why, held=True), []
    plan = merging.merge(vault, carrying.take(vault, contents, progress), progress)
    turn_down(vault, path)
    return FileResult.of(plan), plan.warnings


def merge_each(
    vault: Vault,
    paths: Iterable[Path],
    read: Callable[[Path], Contents],
    progress: Progress,
    accepted: Collection[Path] = (),
) -> Merged:
    """Read and merge each file, then back up."""
    results, warnings, withdrawals = [], [], len(vault.tombstones.ids())
    try:
        for path in paths:
            try:
                result, told = _merge_one(vault, read(path), progress, path.absolute() in accepted)
            except (Cancelled, DiskFull, DriveError):
                raise
            except Exception as error:  # Even a fault of our own in one file mustn't hold up the rest.
                results.append(FileResult(path, refusal=logbook.describe(error)))
            else:
                results.append(result)
                warnings += told
    finally:
        if any(not each.refusal for each in results):
            warnings += vault.try_back_up()
    if len(vault.tombstones.ids()) > withdrawals:
        warnings += backups.beyond_erasing(vault)
    warnings += fieldwork.repeat_warnings(vault.ledgers.all(fieldwork.Enrolled.topic))
    merged = Merged(results, list(dict.fromkeys(warnings)))
    logbook.note("merged", files=len(results), gained=merged.gained, troubles=len(merged.troubles))
    return merged


def _gather(paths: Iterable[Path], vault: Vault) -> tuple[list[Path], list[str]]:
    """The files to merge, and what to say of those in folders that are passed over."""
    wanted, told = [], []
    for given in paths:
        if not files.is_folder(given):
            wanted.append(given)
            continue
        found, published = finding.search(given), False
        with suppress(OSError):
            published = reader.is_published(given)
        ours = [path for path in found.files if path.resolve() != vault.path]
        wanted += [*ours, given] if published or not ours else ours
        told += _passed_over(given, found.in_trash, tr("in the trash"))
        others = [path for path in found.others if ours and not published and not packaged.sets_up(path)]
        told += _passed_over(given, others, tr("not axle's to merge"))
    return list(dict.fromkeys(wanted)), told


def _passed_over(folder: Path, paths: list[Path], why: str) -> list[str]:
    """Zips come first, since one may hold bundles."""
    zips = [path for path in paths if path.suffix.lower() == ".zip"]
    names = [str(path.relative_to(folder)) for path in dict.fromkeys([*zips, *paths])]
    more = tr(", and {count} more", count=len(names) - _MOST_NAMED) * (len(names) > _MOST_NAMED)
    hint = (" " + tr("If a zip holds bundles, unpack it first.")) * bool(zips)
    return [
        tr(
            "Passed over in {folder}, as {why}: {names}{more}.{hint}",
            folder=folder,
            why=why,
            names=", ".join(names[:_MOST_NAMED]),
            more=more,
            hint=hint,
        )
    ] * bool(names)


def tidy_receipt(typed: str) -> str:
    """A typed receipt code in its usual form. Raises BadInput if it has a mistake."""
    return parse_receipt(typed)


def withdraw(vault: Vault, typed_code: str) -> list[str]:
    """Erase a session, here and wherever this vault's files go. Returns the outcome, then warnings."""
    target = session_id(parse_receipt(typed_code))
    before = vault.tombstones.get(target)
    held_in = [file for session, file in vault.post.arrivals() if session == target]
    with suppress(AxleError):  # If the vault can't be written now, its next opening acts on this.
        tombstones.extend_list(places.withdrawn(vault.path), [target])
    if vault.tombstones.add(Tombstone(session=target)):
        outcome = tr("The session is erased.")
    elif before and before != Tombstone(session=target):
        outcome = tr("That session was already erased.")
    else:
        outcome = tr(
            "Withdrawal recorded, not found here. It takes effect wherever this vault's files are merged."
        )
    warnings = vault.try_back_up() if backups.erasure_unfinished(vault) else backups.warnings(vault)
    warnings += [*map(deciding.still_holds, held_in), *backups.beyond_erasing(vault)]
    logbook.note("withdrew a session", warnings=len(warnings))
    return [outcome, *warnings]
