name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The upgrade test builds the last release.
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: .cache
          key: servers-${{ hashFiles('Makefile', 'internal/testenv/pom.xml', 'internal/testenv/tools.go', 'test/e2e/tools/go.*') }}
      - run: .ci/run
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: server-logs
          path: _output/logs
