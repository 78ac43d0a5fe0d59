"""Time to the first window, from source and packaged, against an empty PySide6 one.

Run it under X11. Xvfb needs `-noreset`, or it turns windows away whenever its last client has left.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

EMPTY = """
from PySide6.QtWidgets import QApplication, QWidget
app, window = QApplication([]), QWidget(windowTitle="axle")
window.show()
app.exec()
"""
COMMANDS = {
    "empty": [sys.executable, "-c", EMPTY],
    "from source": [sys.executable, "-m", "axle_desktop"],
    "packaged": [Path(__file__).parents[2] / "dist" / "axle" / "axle"],
}
SHOWN = ["xdotool", "search", "--onlyvisible", "--name", "^axle$"]


def seconds(command, home):
    began = time.perf_counter()
    # As on a user's computer, only the first start compiles the source.
    environment = os.environ | {"AXLE_HOME": home, "PYTHONDONTWRITEBYTECODE": ""}
    with subprocess.Popen(command, env=environment) as process:
        while subprocess.run(SHOWN, capture_output=True).returncode:
            assert process.poll() is None
            time.sleep(0.005)
        taken = time.perf_counter() - began
        process.kill()
    time.sleep(0.2)
    return taken


if __name__ == "__main__":
    commands = {name: command for name, command in COMMANDS.items() if Path(command[0]).exists()}
    with tempfile.TemporaryDirectory() as folder:
        runs = [{name: seconds(command, folder) for name, command in commands.items()} for _ in range(31)]
    times = {name: median(run[name] for run in runs) for name in commands}
    for name, taken in times.items():
        print(f"{name}: {taken:.2f} s, {taken / times['empty']:.2f} times the empty window")
