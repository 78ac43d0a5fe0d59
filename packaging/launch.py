"""The packaged app's entry point."""

import sys
from importlib import import_module

if __name__ == "__main__":
    if sys.argv[1:]:  # A child process always has arguments.
        import_module("pyi_rth_multiprocessing")
        import_module("multiprocessing").freeze_support()

    from axle_desktop.__main__ import main

    main()
