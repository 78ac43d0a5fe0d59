"""Drawing the seeded, stratified sample, and cutting it into units."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from axle_desktop.analysis import exclusions
from axle_desktop.coding import revising
from axle_desktop.coding.codebook import Kind
from axle_desktop.coding.entries import Cell, Draw, Sample, Unit
from axle_desktop.coding.state import Coding
from axle_desktop.errors import BadInput
from axle_desktop.progress import Progress, silent
from axle_desktop.records.dataset import Dataset
from axle_desktop.records.entries import after
from axle_desktop.records.ledger import Ledger
from axle_desktop.records.log import canonical, digest
from axle_desktop.records.passages import Part, interview, passages, under_titles
from axle_desktop.records.session import Session, Status
from axle_desktop.study.schema import Study
from axle_desktop.vault.journal import record
from axle_desktop.vault.vault import Vault

PER_CELL = 2
SEED = 1


def scramble(*parts: object) -> str:
    """A key that orders at random, yet alike on every computer and in every version of Python."""
    return digest([canonical(parts)])[:32]


def choose(
    dataset: Dataset, seed: int, per_cell: int, progress: Progress = silent
) -> tuple[list[str], tuple[Cell, ...]]:
    """The sampled sessions' ids, and the cells. A larger sample with the same seed holds the smaller one."""
    design, excluded = dataset.study.design, exclusions.left_out(dataset.ledgers)
    strata: list[str | None] = [stratum.id for stratum in design.strata] or [None]
    scenarios = [scenario.id for scenario in design.scenarios]
    cells: dict[tuple[str, str | None, str], list[str]] = defaultdict(list)
    cells.update({cell: [] for cell in product(design.arms, strata, scenarios)})
    for done, session in enumerate(dataset.sessions()):
        progress("Reading sessions", done, 0)
        wrote = any(label.rationale for label in session.labels)
        placed = session.stratum or not design.strata
        if session.status is Status.COMPLETE and wrote and placed and session.id not in excluded:
            cells[session.start.arm, session.stratum, session.start.scenario].append(session.id)
    chosen, counts = [], []
    for (arm, stratum, scenario), ids in cells.items():
        drawn = sorted(ids, key=lambda each: scramble(seed, each))[:per_cell]
        chosen += drawn
        counts.append(Cell(arm=arm, stratum=stratum, scenario=scenario, available=len(ids), drawn=len(drawn)))
    return sorted(chosen), tuple(counts)


def units_of(session: Session, study: Study) -> Iterator[Unit]:
    """A unit's id follows from its words, so its codes still count if another sample holds it too."""

    def unit(kind: Kind, text: str, item: str = "", post: str = "", beside: str = "") -> Unit:
        name = scramble(session.id, kind, item, text, beside)
        return Unit(id=name, kind=kind, item=item, text=text, post=post, beside=beside)

    pieces = passages(session, study)
    whole = {each.part: each.text for each in pieces}
    rationales = [each for each in pieces if each.part is Part.RATIONALE]
    yield from (unit(Kind.RATIONALE, each.text, each.which, each.post) for each in rationales)
    if Part.REFLECTION in whole:
        yield unit(Kind.REFLECTION, whole[Part.REFLECTION])
    if Part.ANSWER not in whole:
        return
    transcript = under_titles(interview(pieces))
    yield unit(Kind.TRANSCRIPT, transcript)
    if Part.DRAFT in whole:
        yield unit(Kind.NARRATIVE, whole[Part.DRAFT], beside=transcript)
    for each in rationales if Part.NARRATIVE in whole else ():
        yield unit(Kind.CARRYOVER, each.text, each.which, each.post, whole[Part.NARRATIVE])


def draw(
    vault: Vault,
    seed: int = SEED,
    per_cell: int = PER_CELL,
    *,
    practice: bool = False,
    progress: Progress = silent,
) -> None:
    """Draw a sample, which takes the place of any earlier one. Nothing of that one is deleted."""
    vault.require_lead("draw a sample")
    dataset = vault.dataset(practice)
    ids, cells = choose(dataset, seed, per_cell, progress)
    if not ids:
        raise BadInput(
            f"There is no complete {'practice ' * practice}session with a rationale and a known stratum "
            "to draw from. Merge the laptops’ bundles first."
        )
    name = scramble(seed, per_cell, ids)
    with vault.transaction():
        revising.revise(vault, revising.current(vault))
        for session in filter(None, map(vault.sessions.get, ids)):
            units = units_of(session, dataset.versions[session.start.study_version])
            lines = tuple(canonical(each.model_dump(mode="json", exclude_defaults=True)) for each in units)
            vault.ledgers.merge(Ledger(Unit.topic, name, session.id, lines))
        record(vault, Draw(sample=name, seed=seed, per_cell=per_cell, cells=cells))
        earlier = Coding(vault.ledgers.all(Sample.topic)).sample
        record(vault, Sample(revision=after(earlier), id=name, practice=practice))
