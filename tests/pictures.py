"""Make the README's pictures, from whole windows: `pytest tests/pictures.py`."""

from pathlib import Path

from axle_desktop.session.engine import Setup
from axle_desktop.study.stages import StepKind
from axle_desktop.workflows import exchange, vaults
from axle_ui import languages
from tests.support.sitting import Sitting
from tests.support.vaults import PASSPHRASE, add_sessions, scripted_template

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"


def save(computer, name):
    computer.window.showNormal()
    computer.window.resize(1366, 768)
    computer.person.qtbot.wait(400)
    assert computer.window.grab().save(str(PICTURES / f"{name}.png"))


def test_a_session(person, computer, lead, no_models):
    office = computer("office")
    office.window.enter(lead)
    setup = Setup("A", practice=True, arm="elicitation")
    office.window.workspace.session_requested.emit(lambda station: station.begin(lead, setup))
    sitting = Sitting(person, office.window.session).until(StepKind.INTERVIEW)
    sitting.step()
    sitting.fill()
    save(office, "interview")
    sitting.screen.page.fields["text"].box.clear()
    sitting.until(StepKind.ITEMS)
    save(office, "item")
    office.take_back()


def test_the_editor(computer, tmp_path):
    office = computer("office")
    office.window.enter(
        vaults.create_lead(
            tmp_path / "rumours.axle", scripted_template("rumours"), tmp_path / "key", PASSPHRASE
        )
    )
    office.go_to("Study")
    office.click("Arms")
    save(office, "editor")


def test_a_hosts_page(computer, lead, tmp_path):
    exchange.write_kit(lead, kit := tmp_path / "study.axlekit")
    add_sessions(vault := vaults.create_from_kit(tmp_path / "k.axle", kit, "Kilifi", PASSPHRASE), range(14))
    vault.back_up()
    vaults.set_pin(vault, "2468")
    languages.use("sw")
    laptop = computer("kilifi")
    laptop.window.enter(vault)
    save(laptop, "host")
