name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # appendOnly is checked against the base commit
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: mamba-org/setup-micromamba@v2 # It installs Spark, and a test has it install a Python
        with:
          init-shell: none
      - name: Allow bubblewrap its user namespace, which AppArmor denies on Ubuntu 24.04
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run --all
