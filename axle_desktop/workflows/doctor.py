"""Whether this laptop is ready for sessions. Each failure says what to do."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path

import psutil

from axle_desktop import assets
from axle_desktop.clock import now
from axle_desktop.errors import AxleError, Cancelled
from axle_desktop.interview import trial
from axle_desktop.language import catalogue as catalogue_of
from axle_desktop.language import offered, tr, when
from axle_desktop.llm import catalogue
from axle_desktop.llm.catalogue import size_in_words
from axle_desktop.progress import Progress, silent
from axle_desktop.study.schema import Study
from axle_desktop.vault import backups, drives, places
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import hosting, sound_check, speech_models

_NOT_BEFORE = datetime(2026, 12, 1, tzinfo=UTC)
"""No clock that is right reads earlier than the month in which this check was written."""
_LONGEST_GAP = timedelta(days=366)
_SPARE_MEMORY = 1_500_000_000
_SPEECH_MEMORY = 3
"""What a speech model needs, as a multiple of its file."""
_SPARE_DISK = 200_000_000
_LOW_BATTERY = 50


class Verdict(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Check:
    name: str
    verdict: Verdict
    detail: str


def examine(study: Study, vault: Vault | None, progress: Progress = silent) -> list[Check]:
    model = catalogue.find(study.design.model.sha256) if hosting.needs_model(study) else None
    speech = speech_models.of_study(study)
    last_backup = (
        datetime.fromisoformat(vault.settings.backed_up) if vault and vault.settings.backed_up else None
    )
    return [
        _memory((model.size if model else 0) + (_SPEECH_MEMORY * speech.size if speech else 0)),
        *_model(study, progress),
        *_sound(study, progress),
        _disk(vault.path if vault else None),
        _battery(),
        clock(now(), last_backup),
        *(
            Check(tr("Language"), Verdict.WARNING, each)
            for code in offered()
            for each in catalogue_of(code).faults
        ),
        *([_backup(vault, last_backup)] if vault else []),
    ]


def _model(study: Study, progress: Progress) -> Iterator[Check]:
    try:
        model = hosting.model_for(study, practice=False)
        if model is None:
            if hosting.needs_model(study):
                advice = tr(
                    "{name} isn't here, so questions will be scripted. Add it on the Models page.",
                    name=study.design.model.name,
                )
                yield Check(tr("Model"), Verdict.WARNING, advice)
            else:
                yield Check(tr("Model"), Verdict.OK, tr("This study uses no model."))
            return
        catalogue.verify(model, progress)
        yield Check(tr("Model"), Verdict.OK, tr("{name} has the hash that the study names.", name=model.name))
        timed = trial.run(study, model, progress)
        yield Check(tr("Trial question"), Verdict.OK if timed.comfortable else Verdict.WARNING, str(timed))
    except Cancelled:
        raise
    except AxleError as error:
        yield Check(tr("Model"), Verdict.FAILED, str(error))


def _sound(study: Study, progress: Progress) -> Iterator[Check]:
    """None of these stops a session, which can always be typed and read."""

    def check(name: str, fault: str, fine: str) -> Check:
        return Check(name, Verdict.WARNING if fault else Verdict.OK, fault or fine)

    speech = study.design.speech
    if speech_models.needed_by(study):
        try:
            fault = sound_check.model(study, progress)
        except Cancelled:
            raise
        except AxleError as error:
            fault = str(error)
        yield check(tr("Speech model"), fault, tr("{name} is ready.", name=speech.model))
    if speech.dictation or speech.record_only:
        yield check(tr("Microphone"), sound_check.microphone(), tr("It picks up sound."))
    if speech.is_on or any(item.sound for item in study.items):
        played = tr("A sound was played. If you didn’t hear it, turn the volume up.")
        yield check(tr("Speaker"), sound_check.speaker(study), played)


def _memory(model_size: int) -> Check:
    free, needed = psutil.virtual_memory().available, model_size + _SPARE_MEMORY
    if free >= needed:
        return Check(tr("Memory"), Verdict.OK, tr("{free} free.", free=size_in_words(free)))
    advice = tr(
        "{free} free, of the {needed} needed. Close other programs.",
        free=size_in_words(free),
        needed=size_in_words(needed),
    )
    return Check(tr("Memory"), Verdict.WARNING, advice)


def _disk(vault: Path | None) -> Check:
    place = vault or next(
        path for path in (assets.home(), *assets.home().absolute().parents) if path.exists()
    )
    free = shutil.disk_usage(place).free
    needed = _SPARE_DISK + (vault.stat().st_size * (backups.KEEP + 2) if vault else 0)
    if free >= needed:
        return Check(tr("Disk"), Verdict.OK, tr("{free} free.", free=size_in_words(free)))
    advice = tr(
        "Only {free} free. Delete other files until {needed} is free.",
        free=size_in_words(free),
        needed=size_in_words(needed),
    )
    return Check(tr("Disk"), Verdict.FAILED, advice)


def _battery() -> Check:
    try:
        battery = psutil.sensors_battery()
    except OSError:  # Some systems don't list their power supplies at all.
        battery = None
    if battery is None or battery.power_plugged:
        return Check(tr("Power"), Verdict.OK, tr("Plugged in.") if battery else tr("No battery was found."))
    if battery.percent >= _LOW_BATTERY:
        return Check(
            tr("Power"), Verdict.OK, tr("The battery is at {percent}%.", percent=f"{battery.percent:.0f}")
        )
    advice = tr(
        "The battery is at {percent}%, and a session takes about an hour. Plug the laptop in.",
        percent=f"{battery.percent:.0f}",
    )
    return Check(tr("Power"), Verdict.WARNING, advice)


def clock(reading: datetime, last_backup: datetime | None) -> Check:
    reads = tr("The clock reads {reading}", reading=when(reading))
    if reading < max(_NOT_BEFORE, (last_backup or reading) - timedelta(days=1)):
        doubt = tr("which is too early")
    elif last_backup and reading - last_backup > _LONGEST_GAP:
        doubt = tr("over a year after the last backup")
    else:
        return Check(tr("Clock"), Verdict.OK, f"{reads}.")
    return Check(
        tr("Clock"),
        Verdict.WARNING,
        tr(
            "{reads}, {doubt}. Set it in the system's settings. No answer is at risk.",
            reads=reads,
            doubt=doubt,
        ),
    )


def _backup(vault: Vault, last: datetime | None) -> Check:
    second = vault.settings.second_drive
    if last is None or not places.backups(vault.path):
        return Check(
            tr("Backup"), Verdict.FAILED, tr("There is no backup. Press “Back up now” on the Backups page.")
        )
    made = tr("Last made {last}", last=when(last))
    if warnings := backups.warnings(vault):
        return Check(tr("Backup"), Verdict.WARNING, " ".join([f"{made}.", *warnings]))
    if second is None or drives.same_disk(drives.find(vault.settings) or Path(second), vault.path):
        advice = tr("{made}, on this laptop only. Choose a second drive on the Backups page.", made=made)
        return Check(tr("Backup"), Verdict.WARNING, advice)
    return Check(tr("Backup"), Verdict.OK, f"{made}.")
