name: Build the app

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux that is still supported, since the app needs a C library at least as new as its builder's.
        os: [ubuntu-24.04, windows-2022, macos-15]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    env:
      XDG_CACHE_HOME: ${{ github.workspace }}/../cache
      AXLE_MODELS: ${{ github.workspace }}/../cache/axle/models
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the Vulkan SDK
        if: runner.os != 'macOS'
        uses: humbletim/install-vulkan-sdk@v1.2
        with:
          version: 1.4.309.0
          cache: true
      - name: Install a screen and Qt's libraries
        if: runner.os == 'Linux'
        run: |
          read -ra qt <<<"$(cd packaging && python -c 'import qt_libraries as qt; print(*qt.PACKAGES.values())')"
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends xauth xdotool xvfb "${qt[@]}"
      - name: Freeze
        run: python packaging/freeze.py
      - name: Smoke-test
        run: |
          python packaging/run.py --install --llama portable
          case $RUNNER_OS in
            Linux) xvfb-run --auto-servernum .venv/bin/python -m tests.frozen.smoke ;;
            Windows) .venv/Scripts/python -m tests.frozen.smoke && .venv/Scripts/python -m tests.frozen.install ;;
            *) .venv/bin/python -m tests.frozen.smoke ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: axle-${{ runner.os }}
          path: dist/axle-*
          if-no-files-found: error
