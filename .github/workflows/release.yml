# Builds a wheel and a plain archive for each system, and builds the starter with both.
# A tag such as v0.2.0 also drafts a GitHub release that holds them. Nothing is sent to PyPI or crates.io.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    env:
      RUST: 1.95.0
      # Windows does not come with Visual C++'s library.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: grep -x "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: rustup toolchain install "$RUST" --profile minimal --no-self-update && rustup default "$RUST"
      - run: python .ci/crate-licences
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: ${{ env.RUST }}
          # On Linux it builds in a container with glibc 2.17, so that an old cluster can run the binary.
          manylinux: "2014"
          args: --profile wheel --out dist
      - run: sudo chown -R "$USER" dist
        if: runner.os == 'Linux'
      - run: python .ci/package dist/*.whl
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum repgen-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." repgen-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
