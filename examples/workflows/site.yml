# Validates a publisher's site. Findings appear on the lines of the pull request.
# Replace OWNER with the account that hosts skillgauge, and `main` with a commit that you have read.
name: Skills site

on:
  push:
  pull_request:
  schedule:
    - cron: "23 5 * * 1" # Attestations expire without any commit.

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/skillgauge@main
        with:
          site: public
          # args: --origin https://YOUR-SITE --reviewers reviewers.json
