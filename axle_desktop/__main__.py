"""The `axle` program. With no argument it opens the window without loading the command line."""

import sys


def main() -> None:
    if sys.argv[1:]:
        from axle_desktop.cli import main as run_command

        run_command()
    else:
        from axle_ui.app import run

        sys.exit(run())


if __name__ == "__main__":
    main()
