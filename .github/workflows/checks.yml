# SPDX-License-Identifier: MPL-2.0
#
# Tests, wheels and benchmarks on each system. docs/contributing.md describes the jobs.

name: checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: .ci/run
      - if: ${{ !cancelled() }}
        run: make bench BENCH_FLAGS=--peers | tee bench.txt
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: bench-${{ matrix.runner }}
          path: bench.txt

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: make test-package
      - if: ${{ !cancelled() }}
        run: .venv/bin/ecfast bench --python | tee bench.txt
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: bench-${{ matrix.runner }}
          path: bench.txt

  windows:
    runs-on: windows-2025
    env:
      CC: clang
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install . coincurve hypothesis pyasn1 pyjwt pytest pytest-xdist
      - run: python -m pytest @ci/tests-with-python-alone

  wheels:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    env:
      CIBW_ENVIRONMENT_WINDOWS: CC=clang
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        run: python -m pip install build auditwheel patchelf
      - if: runner.os == 'Linux'
        run: python -m build --wheel && python -m auditwheel repair dist/*.whl
      - if: runner.os != 'Linux'
        run: python -m pip install cibuildwheel && python -m cibuildwheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.runner }}
          path: wheelhouse/*.whl
