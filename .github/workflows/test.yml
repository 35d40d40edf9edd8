name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      # With micromamba on PATH, the tests run in code-server and need no display.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm ci
      - run: npm test
