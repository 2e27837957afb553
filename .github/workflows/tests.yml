name: Quick tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - name: Install
        shell: bash
        run: |
          pip install --no-deps -c constraints.txt torch --find-links https://download.pytorch.org/whl/cpu/torch/
          pip install -c constraints.txt -e '.[dev]'
      - name: Test
        run: pytest -n auto --dist loadscope -m "not slow"
