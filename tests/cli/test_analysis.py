import html
import json
import math
import re

import pandas as pd
import pytest
from click.testing import CliRunner

from axle_desktop.analysis import run
from axle_desktop.analysis.tabulate import tabulate
from axle_desktop.cli import axle
from axle_desktop.published import reader
from axle_desktop.vault.vault import Vault
from axle_desktop.workflows import exclusions
from axle_desktop.workflows.analyse import analyse
from tests.support.vaults import PASSPHRASE, add_sessions


def command(*words):
    return CliRunner().invoke(
        axle, list(map(str, words)), env={"AXLE_PASSPHRASE": PASSPHRASE}, catch_exceptions=False
    )


def results(folder):
    return json.loads((folder / "results.json").read_bytes())


@pytest.fixture(scope="module")
def paper(published, tmp_path_factory):
    out = tmp_path_factory.mktemp("paper")
    assert command("analyse", published, "--out", out).exit_code == 0
    return out


def test_the_papers_figures_are_reproduced(paper, published):
    file = published.parent / "expected-figures.json"
    if not file.exists():
        pytest.skip("expected-figures.json isn't beside AXLE_PUBLISHED")
    expected, ours = json.loads(file.read_bytes()), results(paper)
    assert [key for key, value in expected.items() if not math.isclose(ours[key], value, rel_tol=1e-6)] == []
    assert ours["entropy.permutation.null_mean"] == pytest.approx(0.024, abs=0.003)
    assert ours["entropy.permutation.p"] == pytest.approx(0.03, abs=0.01)


def test_the_mixed_models_match_rs(paper, published):
    file = published.parent / "expected-models.json"
    if not file.exists():
        pytest.skip("expected-models.json isn't beside AXLE_PUBLISHED")
    expected, ours = json.loads(file.read_bytes()), results(paper)
    assert {key: ours[key] for key in expected} == pytest.approx(expected, abs=0.02)


def test_the_report_says_what_would_mislead_a_reader_of_these_data(paper):
    page = html.unescape((paper / "report.html").read_text(encoding="utf-8"))
    drawn = re.search(r'alt="Target, Elicitation:[^"]*', page)[0]
    assert re.findall(r"racialised group (\d+)%", drawn) == ["38", "36"]
    assert set(re.findall(r"(\w[\w ]+): one person's", page)) == {"Session minutes"}
    assert "clear in one group alone" in page.partition("Participant flow")[0]
    assert "Arm was confounded with month" in page and "plan wasn't settled before the imported" in page


def test_the_known_faults_are_flagged_and_no_others(paper):
    flagged = pd.read_csv(paper / "tables" / "flagged_sessions.csv", index_col="name")
    assert list(flagged.index) == ["P034", "P038", "P069", "P080", "P104"]
    assert flagged.concerns[:4].str.contains("repeats").all() and "interview" in flagged.deviations["P104"]
    assert all(name in (paper / "report.html").read_text(encoding="utf-8") for name in flagged.index)


def test_the_papers_charts_are_saved_and_nobodys_text_is(paper, published):
    for name in ("distributions", "item_entropy", "domains", "projected_cost"):
        assert (paper / "figures" / f"{name}.svg").exists() and (paper / "figures" / f"{name}.png").exists()
    written = "".join(
        file.read_text(encoding="utf-8") for file in (paper / "report.html", *paper.glob("tables/*"))
    )
    for session in reader.read(published):
        texts = [session.narrative, session.reflection, session.annotations[0].rationale]
        assert not any(text[-80:] in written for text in filter(None, texts))


def test_merging_the_published_data_gives_the_results_of_analysing_it_directly(paper, published, tmp_path):
    study, path = tmp_path / "study", tmp_path / "lead.axle"
    command("study", "init", study, "--from-published", published)
    command("create", path, "--study", study, "--key-out", tmp_path / "key.txt", "--model", "none")
    assert "104 new" in command("merge", path, published / "combined_distributed.json").stdout
    assert "104 already had" in command("merge", path, published).stdout
    with Vault.open(path, PASSPHRASE) as lead:
        assert run.analyse(tabulate(lead.dataset())).found.numbers() == results(paper)


def test_practice_sessions_are_analysed_and_exported_apart(lead, tmp_path):
    add_sessions(lead, [1, 2], arm="control")
    add_sessions(lead, [3], arm="control", practice=True)
    lead.close()
    assert command("analyse", lead.path, "--out", tmp_path / "out", "--practice").exit_code == 0
    assert results(tmp_path / "out")["participants.control"] == 1
    assert "These are practice sessions" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    done = command("export", lead.path, "--format", "jsonl", "--out", tmp_path / "all.jsonl")
    assert "aren't encrypted" in done.stderr and len((tmp_path / "all.jsonl").read_text().splitlines()) == 2


def test_a_second_report_leaves_nothing_of_the_first_and_all_of_the_analysts(lead, tmp_path):
    [session], out = add_sessions(lead, [1]), tmp_path / "out"
    exclusions.exclude(lead, session.id, "=a test run")
    analyse(lead.dataset(), out)
    assert "'=a test run" in (out / "tables" / "exclusions.csv").read_text(encoding="utf-8")
    (out / "tables" / "mine.csv").touch()
    analyse(lead.dataset(practice=True), out)
    assert not (out / "tables" / "exclusions.csv").exists() and not list(out.glob("figures/*"))
    assert (out / "tables" / "mine.csv").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["analyse", "."], "holds no session files"),
        (["analyse", ".", "--practice"], "no practice sessions"),
        (["analyse", "gone.axle"], "no vault at"),
        (["export", "gone.json", "--format", "csv"], "can't be read"),
    ],
)
def test_a_wrong_source_is_one_line(words, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = command(*words, "--out", "out")
    assert done.exit_code == 1 and cause in done.stderr and done.stderr.count("\n") == 1
