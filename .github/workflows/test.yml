name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      # With micromamba on PATH, the tests run in code-server and need no display. Elsewhere they download VS Code.
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
      - run: sudo apt-get update && sudo apt-get install --no-install-recommends -y wine wine64 python3-pil
        if: runner.os == 'Linux'
      - run: npm ci
      - run: npm test
