import csv
import datetime
import io
import zipfile

import openpyxl
import pytest

from axle_desktop.study.item import Item
from axle_desktop.study.itemfiles import workbooks
from axle_desktop.study.itemfiles.reading import read_items
from axle_desktop.study.problems import Level

HEAD = ["id", "scenario", "domain", "text", "criteria"]
ROWS = [
    ["007", "A", "IMM", 'They said "no", twice; café prices “went up”.', "C1 C2 C3 C4"],
    ["A2", "B", "", "Two lines,\nand the second\tcosts 5 €.", "C1 C3"],
]
ITEMS = [Item(id=i, scenario=s, domain=d, text=t, criteria=c.split()) for i, s, d, t, c in ROWS]


def delimited(rows, **options):
    out = io.StringIO()
    csv.writer(out, **options).writerows(rows)
    return out.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, scenarios=("A", "B"), language="en", name="items.csv"):
        path = tmp_path / name
        if isinstance(content, openpyxl.Workbook):
            content.save(path := path.with_suffix(".xlsx"))
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_items(path, scenarios, language)

    return read


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def said(found, level):
    return [(problem.row, problem.message) for problem in found.problems if problem.level is level]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("ending", ["\r\n", "\n"])
def test_every_separator_and_encoding_gives_the_same_items(read, encoding, delimiter, ending):
    found = read(delimited([HEAD, *ROWS], delimiter=delimiter, lineterminator=ending).encode(encoding))
    assert found.items == ITEMS
    assert [problem.level for problem in found.problems] == [Level.WARNING] * (encoding == "cp1252")


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [
        ("ar", "cp1256", "هذا الحي تغير كثيرا منذ وصولهم"),
        ("zh-CN", "gbk", "自从他们搬来以后，这条街就变了。"),
        ("zh-TW", "big5", "自從他們搬來以後，這條街就變了。"),
        ("ru", "cp1251", "Наша улица сильно изменилась"),
        ("pl", "cp1250", "Ta ulica już się zmieniła"),
        ("es", "cp1252", "El año pasado no era así"),
    ],
)
def test_a_code_page_is_settled_by_the_language_and_never_taken_silently(read, language, encoding, text):
    found = read(f"id,scenario,text\n1,A,{text}\n".encode(encoding), language=language)
    assert [item.text for item in found.items] == [text]
    [(row, message)] = said(found, Level.WARNING)
    assert row == 2 and text in message


@pytest.mark.parametrize("save", [delimited, workbook])
def test_titles_empty_rows_heading_case_and_column_order_change_nothing(read, save):
    order = [3, 0, 4, 2, 1]
    head = [" Post ", "Item ID", "CRITERIA", "Domain", "Scenario", "Notes"]
    first, second = (["", *(row[index] for index in order), "mine"] for row in ROWS)
    found = read(save([["Items, round 2"], [], ["", *head], first, ["", "", ""], ["", *head], second, []]))
    kept = [item.model_copy(update={"columns": {"Notes": "mine"}}) for item in ITEMS]
    assert (found.items, found.rows) == (kept, [4, 7])
    assert [row for row, _ in said(found, Level.NOTE)] == [1, 6]
    assert len(found.problems) == 2


def test_what_people_type_for_scenarios_and_criteria_is_understood(read):
    found = read('sep=;\nid;scenario;text;criteria\n="007"; a ;x;c1, c2\n2;b;y;C1–C4\n3;B;z;all;\n4;B;w;-\n')
    assert [(item.id, item.scenario, len(item.criteria)) for item in found.items] == [
        ("007", "A", 2),
        ("2", "B", 4),
        ("3", "B", 4),
        ("4", "B", 0),
    ]
    assert not found.problems
    [item] = read("id,text,C1,C2,C3,C4\n1,x,Yes,,TRUE,no\n", scenarios=["only"]).items
    assert (item.scenario, item.criteria) == ("only", ("C1", "C3"))


@pytest.mark.parametrize(
    ("content", "row", "cause"),
    [
        ("id,scenario,text\n1,A,Well, well\n", 2, "more cells than there are headings"),
        ("id,scenario,text,notes\n1,A,Fine,\n2,A,Well, well,\n", 3, "more cells than there are headings"),
        ("id,scenario,text,notes\n2,A,Well, well,\n", 2, "more cells than there are headings"),
        ("id,scenario,text,criteria\n1,A,Well, well\n", 2, "criteria are “well”"),
        ('id,scenario,text\n1,A,"Guests" they call them\n2,A,ok\n', 2, "double quote"),
        ('id,scenario,text\n1,A,ok\n2,A,"Never closed\n3,A,lost\n', 3, "double quote"),
        ('id,scenario,text\n1,A,"Opens here\n2,A,closes here"\n', 2, "runs on into the next row"),
        ('id,scenario,text\n1,A,"Opens here\n2,B,closes here"\n', 2, "runs on into the next row"),
        ("id,scenario,text\n1,A,\n", 2, "has no text"),
        ("id,scenario,text\n,A,words\n", 2, "id is empty"),
        ("id,scenario,text\n1,A,#NAME?\n", 2, "took it for a formula"),
        ("id,scenario,text,C1\n1,A,x,perhaps\n", 2, "yes or no"),
        ("id,scenario,text,post\n1,A,x,y\n", 1, "Two columns"),
        ("id,text\n1,x\n", 1, "No column is headed scenario"),
        ("1,A,no headings\n", 1, "headings id and text"),
        ("", 1, "headings id and text"),
        (b"\xd0\xcf\x11\xe0 an .xls file", None, "old or password-protected"),
        (b"PK\x03\x04 cut short", None, "isn't a whole XLSX"),
        (bytes(range(256)), None, "isn't a text file"),
    ],
)
def test_an_ambiguous_file_is_refused_by_row_and_cause(read, content, row, cause):
    [(found_row, message)] = said(read(content), Level.ERROR)
    assert found_row == row and cause in message


def test_a_workbook_is_read_as_it_is_shown(read):
    book = workbook(
        [["id", "scenario", "text"], [7, "A", "one_x000D_\ntwo"], [8.0, None, 1984], [9, "B", "x"]]
    )
    book.active["A2"].number_format = "000"
    book.active.merge_cells("B2:B3")
    book.active.row_dimensions[4].hidden = True
    book.create_sheet("Read me", 0).append(["About this file"])
    found = read(book)
    assert [(item.id, item.scenario, item.text) for item in found.items] == [
        ("007", "A", "one\ntwo"),
        ("8", "A", "1984"),
        ("9", "B", "x"),
    ]
    assert [row for row, _ in said(found, Level.WARNING)] == [4]
    assert "Read me" in said(found, Level.NOTE)[0][1]


def test_cells_that_a_spreadsheet_has_rewritten_are_refused(read):
    book = workbook(
        [HEAD, [datetime.date(2026, 3, 1), "A", "", "x"], ["2", "A", "", "=1+1"], ["3", "A", "", 0.5]]
    )
    book.active["D4"].number_format = "0%"
    found = read(book)
    assert not found.items
    causes = dict(said(found, Level.ERROR))
    assert "date" in causes[2] and "formula" in causes[3] and "another form" in causes[4]


def test_of_two_sheets_of_items_only_one_named_items_is_taken(read):
    book = workbook([HEAD, ROWS[0]])
    second = book.create_sheet("Round 2")
    for row in (HEAD, ROWS[1]):
        second.append(row)
    assert "each hold items" in said(read(book), Level.ERROR)[0][1]
    second.title = "Items"
    assert read(book).items == ITEMS[1:]


def test_oversized_files_are_refused(read, monkeypatch):
    monkeypatch.setattr(workbooks, "LARGEST_UNPACKED", 100 * 2**20)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("sheet.xml", bytes(101 * 2**20))
    assert "over 100 MB" in said(read(packed.getvalue()), Level.ERROR)[0][1]
    assert "over 20,000" in said(read("id,scenario,text\n" + "1,A,x\n" * 20_001), Level.ERROR)[0][1]
