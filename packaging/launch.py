"""The packaged app's entry point."""

import multiprocessing

if __name__ == "__main__":
    multiprocessing.freeze_support()

    from axle_desktop.__main__ import main

    main()
