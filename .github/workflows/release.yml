# Builds the engine for each platform and packs the npm packages. A version tag also publishes them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  engine:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { platform: win32-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      # 1.94 to 1.96.0 miscompile optimised code (rust-lang/rust#158206), and 1.97.1 also has the fix
      # for an older miscompilation in LLVM. Read the release notes before moving this.
      RUSTUP_TOOLCHAIN: 1.97.1
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
      - run: scripts/check-compiler
      - name: Run the engine's tests
        timeout-minutes: 90
        run: cargo test --workspace --locked --no-fail-fast
      - name: Build against glibc 2.17, so that old distributions can run it
        if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild ziglang
          PATH="$RUNNER_TEMP/zig/bin:$PATH" cargo zigbuild --release --locked --target "$TARGET.2.17"
      - if: runner.os != 'Linux'
        run: cargo build --release --locked --target "$TARGET"
      - name: Check the optimised engine's answers
        timeout-minutes: 2
        run: scripts/smoke-test "target/$TARGET/release/sextant"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/${{ matrix.target }}/release/sextant${{ runner.os == 'Windows' && '.exe' || '' }}
          if-no-files-found: error

  packages:
    needs: engine
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          path: engines
      - name: Pack
        run: |
          engines=()
          for binary in engines/*/*; do
            engines+=("$(basename "$(dirname "$binary")")=$binary")
          done
          node scripts/pack.ts --repository "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" tarballs "${engines[@]}"
      - uses: actions/upload-artifact@v4
        with:
          name: tarballs
          path: tarballs

  publish:
    needs: packages
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    # npm takes this job's identity in place of a token, for each package that trusts this file.
    permissions:
      id-token: write
    steps:
      # That takes npm 11.5.1 or later, which the latest Node 24 brings.
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          check-latest: true
      - uses: actions/download-artifact@v4
        with:
          name: tarballs
      - name: Publish the engines, then the package that depends on them
        run: |
          version=${GITHUB_REF_NAME#v}
          # Absent unless the tag is the packages' version.
          test -f "pi-sextant-$version.tgz"
          for tarball in pi-sextant-*-"$version".tgz "pi-sextant-$version.tgz"; do
            npm publish "./$tarball"
          done
