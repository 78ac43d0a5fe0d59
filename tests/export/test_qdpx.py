import re
import zipfile

import pytest
from click.testing import CliRunner
from lxml import etree

from axle_desktop.cli import axle
from axle_desktop.coding import passes, sampling
from axle_desktop.coding.reading.themes import Themes
from axle_desktop.coding.refi.writing import RECONCILED, code_names
from axle_desktop.records import events as ev
from axle_desktop.workflows.export import export
from tests.support.coding import code_all, fill_cells, reconcile_all, reworded, state

TITLE = r"\[?(Question|Answer) \d\]?\n"
AWKWARD = "👩🏽‍🚀 first\r\nمرحبا 你好 e\u0301\r<b>&amp;\x07 𝒳"
AS_WRITTEN = "👩🏽‍🚀 first\nمرحبا 你好 e\u0301\n<b>&amp;\ufffd 𝒳"


def opened(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return etree.fromstring(members.pop("project.qde")), members


def text_of(source, members):
    return members[source.get("plainTextPath").replace("internal://", "sources/")].decode()


def validate(project, published):
    etree.XMLSchema(etree.parse(published.parent / "refi-qda" / "Project.xsd")).assertValid(project)


@pytest.fixture
def exported(lead, tmp_path):
    fill_cells(lead, 1, "A", mark=AWKWARD)
    sampling.draw(lead)
    for coder in ("Ada <&>", "Bo"):
        code_all(lead, coder)
    walk = passes.Pass(lead, state(lead), "Bo", later=False)
    walk.note(walk.unit, "Unsure 🤔")
    reconcile_all(lead, ("Ada <&>", "Bo"))
    reworded(lead, 50, lambda event: isinstance(event, ev.Described) and {"demographics": {"town": "x\x00"}})
    export(lead.dataset(), "qdpx", tmp_path / "study.qdpx")
    return opened(tmp_path / "study.qdpx")


def test_the_project_validates(exported, published):
    validate(exported[0], published)


def test_an_empty_vault_validates(lead, tmp_path, published):
    export(lead.dataset(), "qdpx", tmp_path / "empty.qdpx")
    validate(opened(tmp_path / "empty.qdpx")[0], published)


def test_the_published_study_exports_from_the_command_line(tmp_path, published):
    out = tmp_path / "published.qdpx"
    result = CliRunner().invoke(axle, ["export", str(published), "--format", "qdpx", "--out", str(out)])
    assert result.exit_code == 0, result.output
    project, members = opened(out)
    validate(project, published)
    assert len(project.findall(".//{*}Case")) == len(members) == 104


def test_every_selection_slices_back_to_the_text_that_was_coded(lead, exported):
    project, members = exported
    names = {each.get("guid"): each.get("name") for each in project.iter("{*}Code", "{*}User")}
    found = set()
    for selection in project.iter("{*}PlainTextSelection"):
        start, end = int(selection.get("startPosition")), int(selection.get("endPosition"))
        words = text_of(selection.getparent(), members)[start:end]
        assert words.endswith(AS_WRITTEN)
        words = re.sub(TITLE, "", words)
        for coding in selection.iter("{*}Coding"):
            found.add((names[coding.get("creatingUser")], names[coding[0].get("targetGUID")], words))

    coding, expected = state(lead), set()
    unique = code_names(coding, Themes([]))
    assert len(set(unique.values())) == len(unique)
    for pair in coding.frozen_pairs(coding.decisions()):
        words = re.sub(TITLE, "", pair.unit.text.replace("\x07", "\ufffd"))
        for user, given in (("Ada <&>", pair.first), ("Bo", pair.second), (RECONCILED, pair.first)):
            expected |= {(user, unique["code", pair.dimension.id, code], words) for code in given}
    assert found == expected


def test_ids_are_unique_and_every_reference_resolves(exported):
    project, members = exported
    guids = project.xpath("//@guid")
    assert len(guids) == len(set(guids))
    assert set(project.xpath("//@targetGUID | //@creatingUser | //@creatingUserGUID")) <= set(guids)
    assert [text_of(note, members) for note in project.iter("{*}Note")] == ["Unsure 🤔"]
    variables = {each.get("name") for each in project.iter("{*}Variable")}
    assert {"arm", "stratum", "scenario", "demographics: town"} <= variables
