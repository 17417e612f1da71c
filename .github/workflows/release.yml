name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - run: make vsix
      - run: .ci/check-install
      - name: The tag names the version
        if: github.ref_type == 'tag'
        run: |
          test "$(.venv/bin/logic --version)" = "logiclang ${GITHUB_REF_NAME#v}"
          test "$(jq -r .version vscode-extension/package.json)" = "${GITHUB_REF_NAME#v}"
      - name: Gather the extension and the wheel that it carries
        run: mkdir dist && cp vscode-extension/logiclang.vsix vscode-extension/dist/*.whl dist
      - uses: actions/upload-artifact@v7
        with:
          name: logiclang
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: logiclang
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*.whl ./*.vsix
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
