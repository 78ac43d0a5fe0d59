"""Coding, from the sample to the reconciled codes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from axle_desktop.coding import codebook, coders, passes, reconciling, revising, rounds
from axle_desktop.coding.codebook import Codebook
from axle_desktop.coding.codebook import write as write_codebook
from axle_desktop.coding.coders import write_vault as write_coders_vault
from axle_desktop.coding.entries import Cell
from axle_desktop.coding.passes import Pass
from axle_desktop.coding.reconciling import Settling
from axle_desktop.coding.reconciling import begin as begin_reconciling
from axle_desktop.coding.refi.writing import project_files
from axle_desktop.coding.revising import Draft
from axle_desktop.coding.revising import revise as revise_codebook
from axle_desktop.coding.sampling import PER_CELL, SEED, cell_terms
from axle_desktop.coding.sampling import draw as draw_sample
from axle_desktop.coding.state import Coding, Pair
from axle_desktop.coding.units import UnitKind, main_kind
from axle_desktop.coding.walk import Walk
from axle_desktop.errors import BadInput
from axle_desktop.export.zips import write_zip
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.vault.settings import Role
from axle_desktop.vault.vault import Vault

__all__ = [
    "Pass",
    "Settling",
    "Walk",
    "begin_reconciling",
    "draw_sample",
    "revise_codebook",
    "write_codebook",
    "write_coders_vault",
]


@dataclass(frozen=True)
class SampleSummary:
    """The sample in use or, before there is one, the settings to draw it with."""

    cell_terms: str
    """What makes a cell in this study, such as `arm × scenario`."""
    per_cell: int = PER_CELL
    seed: int = SEED
    practice: bool = False
    drawn: bool = False
    people: int = 0
    withdrawn: int = 0
    """How many people have withdrawn since the draw."""
    short_cells: tuple[Cell, ...] = ()
    per_person: int = 0
    frozen: bool = False
    """Whether its codes are frozen, so that the next sample begins a new round."""
    rounds: int = 0
    """How many samples have had their codes frozen."""


@dataclass(frozen=True)
class CodebookSummary:
    codebook: Codebook
    revision: int
    """0 while the vault has stored none."""
    kinds: tuple[UnitKind, ...]
    """What can be coded in this study, its main text first."""
    problem: str
    """What is wrong with the codebook, if anything."""


@dataclass(frozen=True)
class Overview:
    """Where coding stands in a vault."""

    role: Role
    own_coder: str
    """In a coder's vault, whose it is."""
    units: int
    coders: tuple[str, ...]
    """Everyone whose codes are here."""
    at_home: tuple[str, ...]
    """Those of them who may go on coding in this vault."""
    sample: SampleSummary
    codebook: CodebookSummary


@dataclass(frozen=True)
class PassSummary:
    """How far one coder is with one pass."""

    later: bool
    done: int
    total: int
    locked: bool
    """Whether it waits for the blind pass."""
    fixes_blind_codes: bool
    """Whether starting it ends the coder's chance to change their blind codes."""


@dataclass(frozen=True)
class Reconciliation:
    """How far two coders are with reconciling. The counts are of decisions."""

    coders: tuple[str, str]
    begun: bool
    total: int
    made_by_both: int
    frozen: int
    disagreed: int
    unsettled: int
    waiting: int
    """Made by both, and not frozen yet."""


def _state(vault: Vault) -> Coding:
    return Coding(vault.ledgers.all(), vault.study)


def overview(vault: Vault) -> Overview:
    coding, settings = _state(vault), vault.settings
    return Overview(
        settings.role,
        settings.site if settings.role is Role.CODER else "",
        len(coding.units),
        tuple(coding.coders),
        tuple(coders.at_home(coding)),
        _sample(vault, coding),
        _codebook(vault, coding),
    )


def _sample(vault: Vault, coding: Coding) -> SampleSummary:
    terms, draw, people = cell_terms(coding.study.design), coding.draw, len(set(coding.session_of.values()))
    if not (draw and coding.sample):
        return SampleSummary(terms)
    short = tuple(cell for cell in draw.cells if cell.drawn < draw.per_cell)
    gone = sum(cell.drawn for cell in draw.cells) - people
    practice = coding.sample.practice
    so_far = (
        draw.per_person,
        bool(coding.reconcilers),
        len(rounds.frozen(vault.ledgers.all(), vault.study, practice)),
    )
    return SampleSummary(terms, draw.per_cell, draw.seed, practice, True, people, gone, short, *so_far)


def _codebook(vault: Vault, coding: Coding) -> CodebookSummary:
    kinds, main = revising.kinds_in(vault), main_kind(coding.study)
    try:
        book = revising.current(vault)
        problem = revising.misfit(book, kinds)
    except BadInput as error:
        book, problem = coding.codebook, f"The study folder’s codebook can’t be read. {error}"
    ordered = tuple(sorted(kinds.values(), key=lambda each: (each.id != main, each.later)))
    return CodebookSummary(book, coding.revised.revision if coding.revised else 0, ordered, problem)


def edited_codebook(vault: Vault, dimensions: Sequence[Draft]) -> Codebook:
    """The codebook that edited dimensions make, with ids for what is new. Nothing is stored."""
    return revising.from_drafts(_state(vault), dimensions)


def load_codebook(vault: Vault, path: Path) -> Codebook:
    """A codebook file as it applies to the vault's study. Nothing is stored."""
    return codebook.read(path).coding_by_default(main_kind(vault.study))


def decisions_undone_by(vault: Vault, revised: Codebook) -> int:
    """How many of the coders' decisions would have to be made again after this revision."""
    return revising.undone_by(_state(vault), revised)


def admit_coder(vault: Vault, typed: str) -> str:
    """The name under which someone codes in this vault. Raises `BadInput` if they may not."""
    return coders.admit(_state(vault), typed)


def codes_elsewhere(vault: Vault, coder: str) -> bool:
    """Whether this coder has been given a vault of their own."""
    return coder in _state(vault).invited


def coders_vault_name(coder: str) -> str:
    """A file name to suggest for a coder's vault."""
    return "-".join(["coding", *re.findall(r"\w+", coder)]) + ".axle"


def passes_of(vault: Vault, coder: str) -> list[PassSummary]:
    """The blind pass, and then the later one."""
    coding = _state(vault)
    blind, later = (passes.progress(coding, coder, later=each) for each in (False, True))
    fixes = bool(blind[1]) and not passes.unblinded(coding, coder)
    return [
        PassSummary(False, *blind, locked=False, fixes_blind_codes=False),
        PassSummary(True, *later, locked=passes.later_is_locked(coding, coder), fixes_blind_codes=fixes),
    ]


def start_pass(vault: Vault, coder: str, *, later: bool) -> Pass:
    return Pass(vault, _state(vault), coder, later=later)


def reconciliation(vault: Vault, chosen: tuple[str, str]) -> Reconciliation:
    """For the two coders who are reconciling or, before that has begun, the `chosen` two."""
    coding = _state(vault)
    both, decisions = coding.reconcilers or chosen, coding.decisions()
    frozen = coding.frozen_pairs(decisions)
    return Reconciliation(
        both,
        begun=bool(coding.reconcilers),
        total=len(decisions),
        made_by_both=len(coding.live_pairs(both)),
        frozen=len(frozen),
        disagreed=sum(not pair.agreed for pair in frozen),
        unsettled=sum(not coding.reconciled(pair) for pair in frozen),
        waiting=len(reconciling.waiting(coding, both)),
    )


def start_settling(vault: Vault, *, everything: bool = False) -> Settling:
    return Settling(vault, _state(vault), everything=everything)


def _in_words(pairs: list[Pair]) -> list[tuple[str, ...]]:
    from axle_desktop.coding import kappa  # These bring pandas and SciPy, which coding itself never needs.
    from axle_desktop.report import formats as f

    return [
        (
            each.title,
            f.whole(each.statistics["n"]),
            f.percent(each.statistics["observed"]),
            f.number(each.statistics["alpha"]),
            f.number(each.effects["kappa"].value),
            each.reason or f.interval(each.effects["kappa"]),
        )
        for each in kappa.agreement(pairs)
    ]


def agreement(vault: Vault, chosen: tuple[str, str]) -> list[tuple[str, ...]]:
    """For each construct, in words: its title, its units, the share coded alike, α, κ, and κ's interval.

    Once reconciling has begun it is that of the frozen codes. Until then κ is the `chosen` coders'.
    """
    coding = _state(vault)
    return _in_words(coding.independent_pairs() if coding.reconcilers else coding.live_pairs(chosen))


def agreement_by_round(vault: Vault, *, practice: bool) -> list[tuple[str, ...]]:
    """The rows of `agreement` for every round, each after the round's number and its codebook's revision."""
    return [
        (str(number), str(next(iter(each.batches.values())).codebook_revision or "–"), *row)
        for number, each in enumerate(rounds.frozen(vault.ledgers.all(), vault.study, practice), 1)
        for row in _in_words(each.independent_pairs())
    ]


def write_qdpx(dataset: Dataset, path: Path, progress: Progress = silent) -> None:
    """Write a REFI-QDA project, for other qualitative software."""
    write_zip(path, project_files(dataset, progress))


def is_blind_work_open(vault: Vault) -> bool:
    """Whether a sample is drawn whose blind codes can still change."""
    sample = _sample(vault, _state(vault))
    return sample.drawn and not sample.frozen
