"""Codes that come back from other software, which these tests imitate by rewriting an export."""

import uuid
import zipfile

import pytest
from click.testing import CliRunner
from lxml import etree

from axle_desktop.cli import axle
from axle_desktop.coding import passes, sampling
from axle_desktop.coding.reading.room import Room
from axle_desktop.coding.refi import parsing
from axle_desktop.errors import BadInput
from axle_desktop.workflows import exchange, reading
from axle_desktop.workflows.export import export
from tests.export.test_qdpx import opened, text_of, validate
from tests.support.coding import code_all, code_words, coded, state
from tests.support.vaults import PASSPHRASE, add_sessions

MARK = "👩🏽‍🚀😀 قال أحمد ذلك\nand left quickly"
NS = "{urn:QDA-XML:project:1.0}"


class Elsewhere:
    """An export, open in another program that gives everything new ids and counts in its own way."""

    def __init__(self, vault, folder, *, utf16=False, crlf=False, names=False):
        export(vault.dataset(), "qdpx", path := folder / "study.qdpx")
        self.path, (self.project, members) = path, opened(path)
        self.texts = {each: text_of(each, members) for each in self.project.iter("{*}TextSource", "{*}Note")}
        self.utf16, self.crlf, self.names = utf16, crlf, names
        self.user = self.add(self.project.find("{*}Users"), "User", name="Cy")

    def add(self, parent, tag, **attributes):
        return etree.SubElement(parent, NS + tag, guid=str(uuid.uuid4()), **attributes)

    def code(self, words, name, memo=""):
        code = self.add(self.project.find(".//{*}Codes"), "Code", name=name, isCodable="true")
        source = next(each for each, text in self.texts.items() if words in text)
        start = self.texts[source].rindex(words)
        made = self.add(
            source, "PlainTextSelection", startPosition=str(start), endPosition=str(start + len(words))
        )
        etree.SubElement(made, NS + "Description").text = memo
        coding = self.add(made, "Coding", creatingUser=self.user.get("guid"))
        etree.SubElement(coding, NS + "CodeRef", targetGUID=code.get("guid"))
        return source

    def save(self):
        def written(text):
            return text.replace("\n", "\r\n") if self.crlf else text

        for each in self.project.iter("{*}PlainTextSelection"):
            text, ends = self.texts[each.getparent()], ("startPosition", "endPosition")
            each.set("name", text[slice(*(int(each.get(end)) for end in ends))] * self.names)
            for end in ends:
                before = written(text[: int(each.get(end))])
                each.set(end, str(len(before.encode("utf-16-le")) // 2 if self.utf16 else len(before)))
        for each in self.project.iter():
            for name in {"guid", "targetGUID", "creatingUser"} & set(each.attrib):
                each.set(name, str(uuid.uuid5(uuid.NAMESPACE_OID, each.get(name))))
        with zipfile.ZipFile(self.path, "w") as archive:
            archive.writestr("project.qde", etree.tostring(self.project))
            for each, text in self.texts.items():
                archive.writestr(
                    each.get("plainTextPath").replace("internal:/", "Sources"),
                    written(text).encode("utf-8-sig"),
                )
        return self.path


@pytest.fixture
def worked(lead):
    add_sessions(lead, [1], arm="control", mark=MARK)
    room = Room(lead, "Ada")
    room.save_theme("Speech", room.save_theme("None", memo="A top code").id)
    code_words(room, "قال أحمد", "Speech", 3, memo="Reported 🤔")
    room.code(4, 0, 0, "", "A memo alone")
    sampling.draw(lead)
    code_all(lead, "Bo")
    walk = passes.Pass(lead, state(lead), "Bo", later=False)
    walk.note(walk.unit, "Unsure")
    return lead


def test_an_export_with_open_codes_validates(worked, tmp_path, published):
    validate(Elsewhere(worked, tmp_path).project, published)


@pytest.mark.parametrize("ways", [{}, {"utf16": True, "names": True}, {"utf16": True, "crlf": True}])
def test_a_round_trip_adds_only_what_is_new_and_only_once(worked, tmp_path, ways):
    before, other = coded(Room(worked)), Elsewhere(worked, tmp_path, **ways)
    other.code("أحمد ذلك", "شخص", "ملاحظة")
    other.code("😀", "Emoji")
    other.code("left", "Leaving")
    done = reading.import_codes(worked, path := other.save())
    assert (done.themes, done.excerpts, done.problems) == (3, 3, [])
    new = {("Cy", "شخص", "أحمد ذلك", "ملاحظة"), ("Cy", "Emoji", "😀", ""), ("Cy", "Leaving", "left", "")}
    assert coded(Room(worked)) == before | new
    ledgers = worked.ledgers.all()
    assert reading.import_codes(worked, path).known == done.known + 3
    assert worked.ledgers.all() == ledgers


def test_whatever_doesnt_match_is_reported_and_the_rest_is_kept(lead, tmp_path):
    [gone] = add_sessions(lead, [1], arm="control", mark="zephyr")
    [kept] = add_sessions(lead, [2], arm="control", mark="quarry")
    other = Elsewhere(lead, tmp_path)
    other.code("zephyr", "Gone", "She says zephyr")
    source = next(each for each, text in other.texts.items() if "quarry" in text)
    other.code("quarry", "Kept")
    other.texts[source] += "words that were added"
    other.code("were added", "Edited")
    other.code("quarry", "Long", "x" * 5_001)
    exchange.withdraw(lead, gone.start.receipt)
    done = reading.import_codes(lead, other.save())
    assert coded(Room(lead)) == {("Cy", "Kept", "quarry", ""), ("Cy", "Long", "quarry", "")}
    told = "\n".join(done.problems)
    assert len(done.problems) == 3 and "zephyr" not in told
    for line in (
        f"{gone.id[:8]}: it is nobody’s",
        f"{kept.id[:8]}: the text was changed",
        "memo is too long",
    ):
        assert line in told


def codebook(codes):
    return f'<CodeBook xmlns="urn:QDA-XML:codebook:1.0"><Codes>{codes}</Codes></CodeBook>'


def test_a_codebook_keeps_its_tree_and_namesakes_stay_apart(lead, tmp_path):
    branch = (
        '<Code guid="{0}" name="{0}">'
        '<Code guid="{0}1" name="Other"><Description>Else</Description></Code></Code>'
    )
    (path := tmp_path / "book.qdc").write_text(
        codebook(branch.format("Work") + branch.format("Ndoa")), "utf-16"
    )
    lead.close()
    for new in (4, 0):
        result = CliRunner().invoke(
            axle, ["codes", "import", str(lead.path), str(path)], env={"AXLE_PASSPHRASE": PASSPHRASE}
        )
        assert f"New codes: {new}." in result.output
    with type(lead).open(lead.path, PASSPHRASE) as vault:
        found = [(each.label, depth, each.definition) for each, depth in Room(vault).themes.under()]
    assert found == [
        ("Ndoa", 0, ""),
        ("Other (Ndoa)", 1, "Else"),
        ("Work", 0, ""),
        ("Other (Work)", 1, "Else"),
    ]


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("", "isn’t a whole"),
        ("PK\x03\x04 cut short", "isn’t a whole"),
        ("<html/>", "isn’t a whole"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + codebook("&b;"), "isn’t a whole"),
        (codebook('<Code name="a">' * 13 + "</Code>" * 13), "more than 12 deep"),
        (codebook('<Code name="a"/>' * 5_001), "more than 5000 codes"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_and_stores_nothing(lead, tmp_path, content, told):
    (path := tmp_path / "bad.qdc").write_text(content)
    with pytest.raises(BadInput, match=told):
        reading.import_codes(lead, path)
    assert not lead.ledgers.all()


def test_a_project_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(parsing, "MOST_MB", 1)
    with zipfile.ZipFile(path := tmp_path / "big.qdpx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.qde", bytes(2_000_000))
    with pytest.raises(BadInput, match="unpacks to more than 1 MB"):
        parsing.read(path)
