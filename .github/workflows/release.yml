name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno task compile --target ${{ matrix.target }}
      - name: Run the binary on its own system, away from the checkout
        run: |
          binary=$(echo "$PWD"/release/teamwork-*)
          cd "$(mktemp -d)"
          test "$("$binary" --version)" = "teamwork ${GITHUB_REF_NAME#v}"
          "$binary" selftest
          "$binary" demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: release/*

  publish:
    needs: binary
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - run: deno publish --dry-run
      - run: sha256sum teamwork-* > SHA256SUMS
        working-directory: release
      - run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
      - run: deno publish
