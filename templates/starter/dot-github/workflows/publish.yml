# Builds the book on every push, and publishes the default branch to GitHub Pages.
#
# Once, in the repository's settings:
#   - under Pages, set the source to "GitHub Actions";
#   - under Actions variables, set REPGEN_GIT to the git address that you installed repgen from,
#     and REPGEN_REV to the commit or tag to build with.
name: Publish

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/cache@v4
        id: cache
        with:
          path: ~/.cargo/bin/repgen
          key: repgen-${{ runner.os }}-${{ vars.REPGEN_REV }}
      - name: Install repgen
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          REPGEN_GIT: ${{ vars.REPGEN_GIT }}
          REPGEN_REV: ${{ vars.REPGEN_REV }}
        run: |
          cargo install --locked repgen \
            --git "${REPGEN_GIT:?set this variable in the repository settings}" \
            --rev "${REPGEN_REV:?set this variable in the repository settings}"
      # After `repgen lock`, add --locked to fail whenever a number changes.
      - run: repgen build --strict
      - uses: actions/upload-pages-artifact@v3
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
      - uses: actions/deploy-pages@v4
        id: deployment
