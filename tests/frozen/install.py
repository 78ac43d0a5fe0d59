"""Install, upgrade and uninstall the Windows app for this user, around a vault."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
import winreg
from pathlib import Path

from tests.frozen.smoke import DIST
from tests.support.vaults import PASSPHRASE

APP = Path(os.environ["LOCALAPPDATA"], "Programs", "axle")
SHORTCUT = Path(os.environ["APPDATA"], r"Microsoft\Windows\Start Menu\Programs\axle.lnk")


def axle(*words):
    env = os.environ | {"AXLE_PASSPHRASE": PASSPHRASE}
    return subprocess.check_output([APP / "axle.exe", *words], env=env, text=True, errors="replace")


def opener(ending):
    try:
        kind = winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"Software\Classes\.{ending}")
    except FileNotFoundError:
        return None
    return winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{kind}\shell\open\command")


def main(work):
    [setup] = DIST.glob("axle-*-setup.exe")
    subprocess.run([setup, "/S"], check=True)
    assert SHORTCUT.exists() and opener("axlekit") == f'"{APP / "axle-window.exe"}" "%1"'
    vault = APP / "saved here.axle"
    axle("study", "init", work / "study")
    axle("create", vault, "--study", work / "study", "--key-out", work / "key.txt", "--model", "none")
    (stale := APP / "_internal" / "from an older version").touch()

    with subprocess.Popen([APP / "axle-window.exe"]) as window:
        time.sleep(10)
        try:
            assert window.poll() is None, "the window closed by itself"
            assert subprocess.call([setup, "/S"]) and stale.exists(), "it upgraded a running app"
        finally:
            window.kill()
    time.sleep(2)
    subprocess.run([setup, "/S"], check=True)
    assert not stale.exists() and axle("status", vault)

    before = vault.read_bytes()
    subprocess.run(f'"{shutil.copy(APP / "uninstall.exe", work)}" /S _?={APP}', check=True)
    assert not (SHORTCUT.exists() or opener("axlekit"))
    assert vault.read_bytes() == before and all(vault.name in each.name for each in APP.iterdir())
    for each in APP.iterdir():
        shutil.move(each, work)
    print("The installer works.")


if __name__ == "__main__":
    if APP.exists() and any(APP.iterdir()):
        sys.exit(f"{APP} is in use. Run this where axle isn't installed.")
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
