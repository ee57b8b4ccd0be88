# Tests a runtime on every push and pull request, and keeps the report.
# Replace OWNER with the account that hosts skillgauge, and `main` with a commit that you have read.
name: Conformance

on: [push, pull_request]

permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Build your server here.
      - uses: OWNER/skillgauge@main
        with:
          stdio: node server.js {origin}
          # baseline: skillgauge-baseline.toml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: skillgauge-report
          path: skillgauge-report
