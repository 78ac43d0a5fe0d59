"""Real vaults, and made-up sessions to put in them."""

import os
import random
from contextlib import ExitStack
from pathlib import Path

import pytest

from axle_desktop.records import events as ev
from axle_desktop.records import receipt
from axle_desktop.records.session import Session
from axle_desktop.study import templates
from axle_desktop.study.terms import Move
from axle_desktop.study.versions import StudyVersion
from axle_desktop.vault import keys
from axle_desktop.vault.settings import Role, Settings
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exchange, vaults

PASSPHRASE = "amber river stone cloud tiger piano"
_WORDS = "the town my family bus work school street friend fair worry rent home people change often remember"


def amended(study=None, **design):
    """A study, by default the `axle` template, with another design.

    A dict changes part of a field, and arms may be named by their ids.
    """
    study = study or templates.study()
    values = study.model_dump()
    for name, value in design.items():
        if name == "arms" and all(isinstance(each, str) for each in value):
            value = [arm for arm in values["design"]["arms"] if arm["id"] in value]
            values["design"]["plan"]["contrasts"] = ()
        values["design"][name] = values["design"][name] | value if isinstance(value, dict) else value
    return type(study).model_validate(values).with_source(study.source)


def scripted_study(**design):
    return amended(model={"name": "none"}, **design)


def scripted_template(name, **design):
    return amended(templates.study(name), model={"name": "none"}, **design)


def make_lead(path, study=None):
    key = keys.new_identity()
    about = Settings(role=Role.LEAD, site="Lead", study_public_key=keys.public_key(key), study_key=key)
    return Vault.create(path, PASSPHRASE, StudyVersion.of(study or scripted_study()), about)


def prose(rng, words):
    return " ".join(rng.choices(_WORDS.split(), k=words)).capitalize() + "."


def made_up_session(
    version, seed, *, arm=None, scenario=None, stratum=None, site="Lead", practice=False, mark=""
):
    """A complete session of the `axle` template. `mark` is put in every piece of free text."""
    rng, study = random.Random(seed), version.study
    design, asked = study.design, study.design.item_questions()

    def say(words):
        return f"{prose(rng, words)} {mark}".strip()

    start = ev.Started(
        receipt=receipt.from_bytes(rng.randbytes(12)),
        study_version=version.hash,
        app_version="0",
        site=site,
        scenario=scenario or rng.choice(design.scenarios).id,
        arm=arm or rng.choice(design.arms).id,
        stratum=stratum or (rng.choice(design.strata).id if design.strata else None),
        practice=practice,
        at="2026-01-05T10:00:00+00:00",
        seconds=40,
    )
    disclosed = ev.Filled(
        connection=rng.choice(design.form_questions()["connection"].options).id,
        duration="years",
        description=say(8),
    )
    labels = [
        ev.Labelled(
            item=item.id,
            harm=rng.randint(1, len(asked["harm"].points)),
            target=rng.choice(asked["target"].options).id,
            rationale=say(55),
            resonance=rng.randint(1, len(asked["resonance"].points)),
            seconds=rng.uniform(60, 200),
        )
        for item in study.pool(start.scenario)
    ]
    middle = [*labels, disclosed]
    if start.arm == "elicitation":
        answers = [say(30) for _ in range(study.interview.answers)]
        middle = [disclosed, ev.Read(stage="vignette", seconds=50)]
        for number, answer in enumerate(answers):
            move = Move.DEEPEN if number else Move.OPEN
            middle += [
                ev.Asked(text="What came next?", move=move, source="scripted"),
                ev.Answered(text=answer, seconds=90),
            ]
        sentences = [
            ev.Sentence(text=text, answer=number, source="verbatim") for number, text in enumerate(answers)
        ]
        middle += [
            ev.Asked(text="Thank you.", move=Move.CLOSE, source="fixed"),
            ev.InterviewEnded(reason="closed"),
            ev.NarrativeDrafted(sentences=sentences),
            ev.NarrativeReviewed(decision="accepted", seconds=45),
            *labels,
        ]
    ending = [
        ev.CardsShown(cards=[ev.CardReference(item=label.item) for label in labels[:3]]),
        ev.Reflected(text=say(85), seconds=200),
        ev.Described(),
        ev.Debriefed(shared_items=[label.item for label in labels], quotable=True, seconds=30),
    ]
    return Session((start, ev.Read(stage="introduction", seconds=20), *middle, *ending))


def add_sessions(vault, seeds, **details):
    sessions = [
        made_up_session(vault.versions.current, seed, **{"site": vault.settings.site, **details})
        for seed in seeds
    ]
    with vault.transaction():
        for session in sessions:
            vault.merge_session(session, local=True)
    return sessions


@pytest.fixture
def lead(tmp_path):
    """An open lead vault of the built-in study, with scripted interviews."""
    with make_lead(tmp_path / "lead.axle") as vault:
        yield vault


@pytest.fixture(scope="session")
def published():
    if not os.environ.get("AXLE_PUBLISHED"):
        pytest.skip("AXLE_PUBLISHED doesn't name a copy of the published study")
    return Path(os.environ["AXLE_PUBLISHED"])


@pytest.fixture
def laptop(lead, tmp_path):
    """Makes open laptop vaults of the `lead` fixture's study."""
    with ExitStack() as opened:

        def make(site):
            (folder := tmp_path / site).mkdir()
            exchange.write_kit(lead, kit := folder / "study.axlekit")
            return opened.enter_context(vaults.create_from_kit(folder / "site.axle", kit, site, PASSPHRASE))

        yield make


def held(vault):
    """The hash of every copy of every session."""
    return sorted(copy.digest for copy in vault.sessions.summaries(every_copy=True))


def approve_all(vault):
    with vault.transaction():
        while card := vault.cards.nth(None, 0):
            vault.cards.decide(card, True)


def update_for_all(lead):
    for each in lead.post.laptops():
        lead.post.confirm(each)
    exchange.write_update(lead, path := lead.path.with_name(f"{lead.settings.update_number}.axleupdate"))
    return path


def merged(vault, path, **options):
    [result] = exchange.merge(vault, [path], **options).files
    return result


def bundle_of(vault):
    exchange.write_bundle(vault, path := vault.path.with_name(exchange.bundle_name(vault)))
    return path
