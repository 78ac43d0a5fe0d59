"""The `axle` program. With no argument it opens the window without loading the command line."""

import gc
import sys


def main() -> None:
    if sys.argv[1:]:
        from axle_desktop.cli import main as run_command

        run_command()
    else:
        gc.disable()  # Importing makes no garbage, so looking for some would only delay the window.
        from axle_ui.app import run

        gc.freeze()
        gc.enable()
        sys.exit(run())


if __name__ == "__main__":
    main()
