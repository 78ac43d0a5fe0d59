"""Drawing the seeded, stratified sample."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import product

from axle_desktop.analysis import exclusions
from axle_desktop.coding import revising, rounds
from axle_desktop.coding.entries import Cell, Draw, Sample
from axle_desktop.coding.units import UnitKind, scramble, units_of
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.entries import after, read, standing
from axle_desktop.records.session import Status
from axle_desktop.study.design import Design
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault

PER_CELL = 2
SEED = 1


def cell_terms(design: Design) -> str:
    """What makes a cell in this study, such as `arm × scenario`. Empty if it has only one."""
    counts = {"arm": len(design.arms), "stratum": len(design.strata), "scenario": len(design.scenarios)}
    return " × ".join(term for term, count in counts.items() if count > 1)


def choose(
    dataset: Dataset,
    kinds: Mapping[str, UnitKind],
    seed: int,
    per_cell: int,
    progress: Progress = silent,
    passed_over: Collection[str] = (),
) -> tuple[list[str], tuple[Cell, ...]]:
    """The sampled sessions' ids, and the cells. A larger sample with the same seed holds the smaller one.

    A person can be drawn if they wrote the first of the `kinds` that their arm has.
    An arm with none of them has no cell.
    """
    design, excluded = dataset.study.design, {*exclusions.left_out(dataset.ledgers), *passed_over}
    needed = {arm: kind for kind in reversed(list(kinds.values())) for arm in kind.arms}
    arms = [arm.id for arm in design.arms if arm.id in needed]
    strata: list[str | None] = [stratum.id for stratum in design.strata] or [None]
    cells: dict[tuple[str, str | None, str], list[str]] = defaultdict(list)
    cells.update({cell: [] for cell in product(arms, strata, dataset.study.scenario_ids)})
    for done, session in enumerate(dataset.sessions()):
        progress("Reading sessions", done, 0)
        start, kind = session.start, needed.get(session.start.arm)
        wrote = kind and any(units_of(session, dataset.versions[start.study_version], {kind.id: kind}))
        placed = session.stratum or not design.strata
        if session.status is Status.COMPLETE and wrote and placed and session.id not in excluded:
            cells[start.arm, session.stratum, start.scenario].append(session.id)
    chosen, counts = [], []
    for (arm, stratum, scenario), ids in cells.items():
        drawn = sorted(ids, key=lambda each: scramble(seed, each))[:per_cell]
        chosen += drawn
        counts.append(Cell(arm=arm, stratum=stratum, scenario=scenario, available=len(ids), drawn=len(drawn)))
    return sorted(chosen), tuple(counts)


def draw(
    vault: Vault,
    seed: int = SEED,
    per_cell: int = PER_CELL,
    *,
    practice: bool = False,
    per_person: int = 0,
    fresh: bool = False,
    progress: Progress = silent,
) -> None:
    """Draw a sample, which takes the place of any earlier one. Nothing of that one is deleted.

    A pilot takes only `per_person` units of each kind. A `fresh` sample has nobody from an earlier round.
    """
    vault.require_lead("draw a sample")
    dataset, codebook = vault.dataset(practice), revising.current(vault)
    kinds = revising.kinds_coded(vault, codebook)
    if not kinds:
        raise BadInput(
            "The codebook codes no text that this study asks for. Revise what its dimensions code."
        )
    earlier_rounds = rounds.frozen(dataset.ledgers, dataset.study, practice) if fresh else []
    met = {session for each in earlier_rounds for session in each.session_of.values()}
    ids, cells = choose(dataset, kinds, seed, per_cell, progress, met)
    if met and not ids:
        raise BadInput("Everyone has been in an earlier round. Merge more sessions, or draw from everyone.")
    if not ids:
        placed = " and a known stratum" * bool(dataset.study.design.strata)
        remedy = "Rehearse with made-up participants" if practice else "Merge the laptops’ bundles"
        raise BadInput(
            f"There is no complete {'practice ' * practice}session with text to code{placed} "
            f"to draw from. {remedy} first."
        )
    name = scramble(seed, per_cell, ids, *[per_person] * bool(per_person))
    with vault.transaction():
        record(
            vault,
            Draw(
                sample=name, seed=seed, per_cell=per_cell, cells=cells, per_person=per_person, fresh=bool(met)
            ),
        )
        earlier = standing(read(vault.ledgers.all(Sample.topic), Sample)).get("")
        record(vault, Sample(revision=after(earlier), id=name, practice=practice))
        revising.revise(vault, codebook)
        revising.add_units(vault, name, ids, kinds, per_person)
