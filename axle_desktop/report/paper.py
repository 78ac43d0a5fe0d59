"""A report's methods and tables as documents for Word and LaTeX."""

import io
import re
from collections.abc import Iterator
from itertools import groupby

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from axle_desktop.report.parts import Paragraph, Report, Table

_NOT_FOR_A_PAPER = ("missing_figures", "flagged_sessions", "exclusions", "items")
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
    | {
        "−": "$-$",
        "×": r"$\times$",
        "α": r"$\alpha$",
        "χ": r"$\chi$",
        "κ": r"$\kappa$",
        "²": "$^2$",
        "\n": " ",
    }
)
_PREAMBLE = r"""% Compiles with pdflatex. For labels in a script other than Latin, use lualatex with fontspec.
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,booktabs,longtable,array}
\usepackage[margin=15mm]{geometry}
\setlength{\tabcolsep}{3pt}
\setlength{\LTcapwidth}{\linewidth}
\begin{document}
"""


def headings(table: Table) -> list[tuple[str, list[str]]]:
    """Runs of columns under one heading. A column without a group has the heading `""`."""
    columns = [str(column).rpartition("|") for column in table.shown]
    return [(group, [name for *_, name in run]) for group, run in groupby(columns, lambda column: column[0])]


def _methods(report: Report) -> list[str]:
    return [each.text for each in report.blocks(Paragraph) if each.style == "paste"]


def _tables(report: Report) -> list[Table]:
    return [each for each in report.blocks(Table) if each.name not in _NOT_FOR_A_PAPER]


def word(report: Report) -> bytes:
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_heading(_plain(report.title), 0)
    document.add_heading("Methods")
    for text in _methods(report):
        document.add_paragraph(_plain(text))
    document.add_heading("Tables")
    style = document.styles["Light Shading"]
    style.font.size = Pt(8)
    for number, table in enumerate(_tables(report), 1):
        document.add_paragraph(
            _plain(f"Table {number}. {table.caption}"), "Caption"
        ).paragraph_format.keep_with_next = True
        rows = [[str(name).replace("|", "\n") for name in table.shown], *table.shown.itertuples(index=False)]
        grid = document.add_table(0, len(rows[0]), style)
        for row in rows:
            for place, (cell, text) in enumerate(zip(grid.add_row().cells, row, strict=True)):
                (paragraph := cell.paragraphs[0]).add_run(_plain(str(text)))
                if place >= table.labels:
                    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        document.add_paragraph().add_run(_plain(table.note)).font.size = Pt(8)
    document.save(out := io.BytesIO())
    return out.getvalue()


def _plain(text: str) -> str:
    return _UNWRITABLE.sub(" ", text)


def _escaped(text: object) -> str:
    return _plain(str(text)).translate(_LATEX)


def latex(report: Report) -> str:
    lines = [
        r"\section*{Methods}",
        *(f"{_escaped(text)}\n" for text in _methods(report)),
        r"\section*{Tables}",
    ]
    lines += (line for table in _tables(report) for line in _latex_table(table))
    return _PREAMBLE + "\n".join([*lines, r"\end{document}", ""])


def _latex_table(table: Table) -> Iterator[str]:
    groups, figures = headings(table), table.shown.shape[1] - table.labels
    # The words share what the figures leave of the line, in proportion to their lengths.
    lengths = [
        min(60, max(8, *(len(str(cell)) for cell in table.shown.iloc[:, n]))) for n in range(table.labels)
    ]
    room = min(max(0.25, 0.92 - 0.075 * figures), sum(lengths) / 105)
    words = "".join(
        rf">{{\raggedright\arraybackslash}}p{{{room * each / sum(lengths):.2f}\linewidth}}"
        for each in lengths
    )
    yield rf"{{\footnotesize\begin{{longtable}}{{{words}{'r' * figures}}}"
    yield rf"\caption{{{_escaped(table.caption)}}}\\ \toprule"
    if any(group for group, _ in groups):
        yield (
            " & ".join(rf"\multicolumn{{{len(names)}}}{{c}}{{{_escaped(group)}}}" for group, names in groups)
            + r" \\"
        )
    yield " & ".join(_escaped(name) for _, names in groups for name in names) + r" \\ \midrule"
    yield from (" & ".join(map(_escaped, row)) + r" \\" for row in table.shown.itertuples(index=False))
    yield rf"\bottomrule\end{{longtable}}\noindent {_escaped(table.note)}\par}}" + "\n"
