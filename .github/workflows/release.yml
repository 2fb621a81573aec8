name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/checks.yml

  release:
    needs: checks
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write # the release's files
      packages: write # the image and the chart
      id-token: write # signing with no key
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - uses: mamba-org/setup-micromamba@v2
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - run: make release sign publish VERSION="${GITHUB_REF_NAME#v}" REGISTRY="ghcr.io/${GITHUB_REPOSITORY_OWNER,,}"
        shell: bash
        env:
          GH_TOKEN: ${{ github.token }}
