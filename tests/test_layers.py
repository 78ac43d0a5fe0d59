"""Imports run one way."""

import ast
from pathlib import Path

import axle_desktop

CORE = Path(axle_desktop.__file__).parent
ROWS = [
    "__main__",
    "cli __init__",
    "library",
    "workflows",
    "session exchange coding release report export",
    "vault interview published analysis",
    "records llm speech",
    "study",
    "logbook display",
    "stopwatch files progress",
    "errors signatures caches clock",
    "language",
    "text assets placeholders",
]
RANK = {name: rank for rank, row in enumerate(ROWS) for name in row.split()}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def test_each_row_of_the_core_imports_only_from_rows_below_it_and_never_qt():
    wrong = []
    for path in CORE.rglob("*.py"):
        own = Path(path.relative_to(CORE).parts[0]).stem
        for top, name, *_ in ([*each, ""] for each in imports(path)):
            upward = top == "axle_desktop" and name not in (own, "__version__") and RANK[name] <= RANK[own]
            window = top == "PySide6" or (
                top == "axle_ui" and path not in (CORE / "cli" / "__init__.py", CORE / "__main__.py")
            )
            wrong += [f"{path.relative_to(CORE)} imports {top}.{name}"] * (upward or window)
    assert not wrong
