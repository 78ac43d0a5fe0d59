"""Playing a study with made-up participants, as practice, to see what it will give."""

import random
from collections.abc import Iterator
from contextlib import closing

from axle_desktop.errors import BadInput
from axle_desktop.llm.catalogue import ModelFile
from axle_desktop.progress import Progress, silent
from axle_desktop.records.session import Session
from axle_desktop.session.engine import Engine, Setup
from axle_desktop.session.made_up import MadeUpPerson
from axle_desktop.study.languages.translating import offered
from axle_desktop.study.schema import Study
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows.hosting import Station

MOST_PEOPLE = 10_000


def simulate(
    vault: Vault,
    count: int,
    seed: int | None = None,
    model: ModelFile | None = None,
    progress: Progress = silent,
    language: str | None = None,
) -> Iterator[Session]:
    """Yields each session as it is stored. Without a model, interviews use the scripted questions.

    The same seed gives the same people in a vault that holds as many practice sessions.
    """
    if not 0 < count <= MOST_PEOPLE:
        raise BadInput(f"Simulate from 1 to {MOST_PEOPLE:,} participants.")
    version = vault.versions.current
    earlier = sum(each.practice for each in vault.summaries()) + len(vault.tombstones.all())
    rng = random.Random(None if seed is None else f"{seed} {earlier}")
    with closing(Station()) as station:
        for done in range(count):
            progress("Playing made-up participants", done, count)
            setup, person = _setup(version.study, earlier + done, rng, language), MadeUpPerson(rng)
            with closing(Engine(vault, version, setup, station.load(model))) as engine, vault.transaction():
                engine.consent(seconds=round(rng.uniform(30, 90), 1))
                session = engine.play(person.action)
            yield session


def _setup(study: Study, number: int, rng: random.Random, language: str | None) -> Setup:
    """Scenarios, strata and languages take turns, as they would under a host who recruits to targets."""
    scenarios, strata = study.scenario_ids, [stratum.id for stratum in study.design.strata]
    stratum = strata[number // len(scenarios) % len(strata)] if strata else None
    languages = offered(study)
    language = language or languages[number // (len(scenarios) * (len(strata) or 1)) % len(languages)]
    return Setup(scenarios[number % len(scenarios)], stratum, practice=True, rng=rng, language=language)
