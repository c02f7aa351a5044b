name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install Clang and libc++
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes clang libc++-dev libc++abi-dev
      - run: .ci/python
        if: runner.os == 'Linux'
      - run: cargo xtask judge --all --time-scale 2
      - name: cargo test
        # With CI set, a test fails for want of a compiler or a browser. Only Linux has them all.
        run: |
          [[ $RUNNER_OS == Linux ]] || unset CI
          cargo test --workspace --locked --no-fail-fast
        # The usual folder has two spellings: by a link on macOS, and as RUNNER~1 on Windows.
        env:
          TMPDIR: ${{ runner.temp }}
          TMP: ${{ runner.temp }}

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  packages:
    needs: release
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      # On Linux it builds in a manylinux container, so that older systems can run the result.
      - uses: PyO3/maturin-action@v1
        with:
          manylinux: auto
          args: --release --manifest-path crates/harness/Cargo.toml --out dist
      - name: Attach the wheel, and an archive of its executable
        run: |
          gh release upload "$GITHUB_REF_NAME" dist/*.whl
          python -m zipfile --extract dist/*.whl unpacked
          cd unpacked/*.data/scripts
          chmod +x judge-harness*
          name=../judge-harness-$RUNNER_OS-$RUNNER_ARCH
          if [[ $RUNNER_OS == Windows ]]; then
            python -m zipfile --create "$name.zip" judge-harness.exe
          else
            tar -czf "$name.tar.gz" judge-harness
          fi
          gh release upload "$GITHUB_REF_NAME" "$name".*
        env:
          GH_TOKEN: ${{ github.token }}
