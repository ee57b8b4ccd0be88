# Publishes the report and its badges on GitHub Pages, whatever the verdict.
# Replace OWNER with the account that hosts skillgauge, and `main` with a commit that you have read.
# Under Settings > Pages, choose GitHub Actions as the source. A deployment replaces the repository's whole
# Pages site: if you have one, put the report's folder into what you already upload instead.
name: Conformance report

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  conformance:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    outputs:
      uploaded: ${{ steps.upload.outcome == 'success' }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Build your server here.
      - uses: OWNER/skillgauge@main
        with:
          stdio: node server.js {origin}
      # Also after a failure: otherwise the last green badge would stay up.
      - id: upload
        if: ${{ !cancelled() && hashFiles('skillgauge-report/badges/*') != '' }}
        uses: actions/upload-pages-artifact@v4
        with:
          path: skillgauge-report

  # A job of its own, so that the server under test never runs with these permissions.
  publish:
    needs: conformance
    if: ${{ !cancelled() && needs.conformance.outputs.uploaded == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
