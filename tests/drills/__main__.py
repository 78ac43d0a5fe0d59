"""Break axle on purpose, and print what each drill did. Linux only; it needs a C compiler."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent

parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to pytest, such as -k kill.")
parser.add_argument("--short", action="store_true", help="a few rounds of each drill")
options, others = parser.parse_known_args()
with tempfile.TemporaryDirectory() as folder:
    library = Path(folder, "faults.so")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, HERE / "faults.c", "-ldl"], check=True)
    settings = {"LD_PRELOAD": str(library), "AXLE_DRILLS": "short" if options.short else "full"}
    settings["QT_LOGGING_RULES"] = "default.warning=false"
    names = ["-o", "python_files=drill_*.py", "-o", "python_functions=drill_*"]
    command = [sys.executable, "-m", "pytest", "-q", "-s", "--tb=short", *names, HERE, *others]
    sys.exit(subprocess.call(command, env=os.environ | settings | {"PYTHONDONTWRITEBYTECODE": "1"}))
