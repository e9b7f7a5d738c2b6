# A tag such as v0.1.0 makes a release with a binary for each host. A run by hand builds them, and releases nothing.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs a glibc as new as the one that it was built with, so these are the oldest runners.
          - { target: x86_64-unknown-linux-gnu, runner: ubuntu-22.04 }
          - { target: aarch64-unknown-linux-gnu, runner: ubuntu-22.04-arm }
          - { target: x86_64-apple-darwin, runner: macos-15-intel }
          - { target: aarch64-apple-darwin, runner: macos-latest }
          - { target: x86_64-pc-windows-msvc, runner: windows-latest, suffix: .exe }
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/rpg64${{ matrix.suffix }}
      CARGO_PROFILE_RELEASE_STRIP: symbols
      # So that it starts without Visual C++'s runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - name: Install the Rust that the manifest names
        run: |
          rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$rust" --profile minimal --target "$TARGET" --no-self-update
          echo "RUSTUP_TOOLCHAIN=$rust" >>"$GITHUB_ENV"
      - name: Build
        run: cargo build --release --locked --package rpg64 --target "$TARGET"
      - name: Compare the tag with the binary's version
        if: github.event_name == 'push'
        run: diff <(echo "rpg64 ${GITHUB_REF_NAME#v}") <("$BINARY" --version)
      - name: Pack the binary, and build and test games with it
        run: .ci/package "$BINARY" "$TARGET" dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - name: Check the archives, and that every host built the same games
        run: |
          sha256sum --check ./*.sha256
          for games in ./*.games; do diff -u rpg64-x86_64-unknown-linux-gnu.games "$games"; done
      - name: Attach the archives to the tag's release
        if: github.event_name == 'push'
        env:
          GH_TOKEN: ${{ github.token }}
          GH_ENTERPRISE_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.server_url }}/${{ github.repository }}
          TAG: ${{ github.ref_name }}
        run: |
          files=(./*.tar.gz ./*.zip ./*.sha256)
          if gh release view "$TAG" >/dev/null 2>&1; then
            gh release upload "$TAG" --clobber "${files[@]}"
          else
            gh release create "$TAG" --verify-tag --generate-notes --prerelease="${{ contains(github.ref_name, '-') }}" "${files[@]}"
          fi
