"""What coding adds to the report and to `results.json`."""

from axle_desktop.analysis.tables import Tables
from axle_desktop.coding import results as coded
from axle_desktop.coding.state import Coding
from axle_desktop.records.dataset import Dataset
from axle_desktop.report.coding import section
from axle_desktop.report.parts import Addition


def addition(dataset: Dataset, tables: Tables) -> Addition | None:
    results = coded.analyse(Coding(dataset.ledgers, dataset.practice), tables)
    return Addition([section(results)], results.found) if results.people else None
