name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  everything:
    name: .ci/run on Debian
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # Ubuntu has Chromium only as a snap.
    container:
      image: python:3.11-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v3
      - name: Let Git read a checkout that another user owns
        run: git config --global --add safe.directory '*'
      - run: .ci/run

  tests:
    name: Python ${{ matrix.python }} on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # The tests look for the commands beside Python, which on Windows holds only in a virtual environment.
      - name: Install
        run: |
          python -m venv .venv
          source .venv/*/activate
          python -m pip install --editable '.[dev]'
      # Without CI, the tests that need another prover are skipped. The job above runs them.
      - name: Test
        env:
          PYTHONUTF8: "1"
        run: |
          source .venv/*/activate
          env -u CI python -m pytest --quiet --numprocesses auto
