# Builds the book on every push, and publishes the default branch to GitHub Pages.
#
# Once, in the repository's settings:
#   - under Pages, set the source to "GitHub Actions";
#   - under Actions variables, set REPGEN_WHEEL to the web address of repgen's wheel for Linux on x86-64,
#     whose name has "manylinux" and ends in "x86_64.whl". It also fixes the version that builds the book.
name: Publish

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Install repgen
        env:
          REPGEN_WHEEL: ${{ vars.REPGEN_WHEEL }}
        run: pipx install "${REPGEN_WHEEL:?set this variable in the repository settings}"
      # After `repgen lock`, add --locked to fail whenever a number changes.
      - run: repgen build --strict
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build

  deploy:
    if: github.event_name != 'pull_request' && github.ref_name == github.event.repository.default_branch
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    concurrency: pages
    steps:
      - uses: actions/deploy-pages@v5
        id: deployment
