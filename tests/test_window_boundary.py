"""The window calls `workflows/` and reads plain data types. It never reaches into a vault."""

import ast
import dataclasses
import inspect
from enum import Enum
from importlib import import_module
from pathlib import Path

import pytest
from pydantic import BaseModel

WINDOW = Path(__file__).parents[1] / "ui" / "axle_ui"
HANDLES = {"axle_desktop.vault.vault.Vault", "axle_desktop.session.engine.Engine"}
"""A workflow makes these and hands them to the window, which names them only in annotations."""
PLUMBING = {
    "axle_desktop.text",
    "axle_desktop.placeholders",
    "axle_desktop.stopwatch",
    "axle_desktop.progress",
    "axle_desktop.display",
    "axle_desktop.language",
}
"""Counting words, filling placeholders, laying text out, translating, timing a page and progress."""
DATA_MODULES = {"axle_desktop.records.events"}


def is_plain(value):
    """Whether it is a data type, an error, a constant or a type alias, and so does nothing."""
    if inspect.isclass(value):
        return dataclasses.is_dataclass(value) or issubclass(value, BaseModel | Enum | Exception | tuple)
    return not (inspect.ismodule(value) or inspect.isroutine(value) or hasattr(value, "__wrapped__"))


def _imported(module, name):
    holder = import_module(module)
    return getattr(holder, name) if hasattr(holder, name) else import_module(f"{module}.{name}")


def _last_name(node):
    return (getattr(node, "id", None) or getattr(node, "attr", "")).lstrip("_")


def crossings(source):
    """What a module of the window does that it shouldn't."""
    nodes, handles = list(ast.walk(ast.parse(source))), set()
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (f"imports {each.name}" for each in node.names if each.name.startswith("axle_desktop"))
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("axle_desktop"):
            for each in node.names:
                whole = f"{node.module}.{each.name}"
                if whole in HANDLES:
                    handles.add(each.asname or each.name)
                elif not (
                    whole.startswith("axle_desktop.workflows.")
                    or whole in DATA_MODULES
                    or {node.module, whole} & PLUMBING
                    or is_plain(_imported(node.module, each.name))
                ):
                    yield f"imports {whole}"
    for node in nodes:
        if isinstance(node, ast.Attribute) and _last_name(node.value) in {"vault", *handles}:
            yield f"reads {ast.unparse(node)}"
        elif isinstance(node, ast.Call) and _last_name(node.func) in handles:
            yield f"makes {ast.unparse(node.func)}"


def test_the_window_calls_only_workflows_and_reads_only_plain_data():
    found = [
        f"{path.relative_to(WINDOW)} {what}"
        for path in WINDOW.rglob("*.py")
        for what in crossings(path.read_text(encoding="utf-8"))
    ]
    assert found == []


@pytest.mark.parametrize(
    "source",
    [
        "from axle_desktop.vault import backups",
        "from axle_desktop.session.dealing import deal",
        "from axle_desktop.study.templates import study",
        "from axle_desktop.release.reviewing import Reviewer",
        "import axle_desktop.files",
        "self.vault.sessions.summaries()",
        "from axle_desktop.vault.vault import Vault\nVault.open(path, words)",
        "from axle_desktop.session.engine import Engine\nEngine(vault, version, setup, None)",
    ],
)
def test_each_way_across_is_noticed(source):
    assert list(crossings(source))
