#!/usr/bin/env bash
# publish.sh COSIGN_FLAG... pushes and signs the image and the chart, and puts
# dist/ in a GitHub release. Run it through `make publish`.
set -euo pipefail

chart=dist/control-plane-exporter-$VERSION.tgz
for file in "$chart" dist/control-plane.yaml dist/sha256sums.txt.sigstore.json; do
  [ -f "$file" ] || { echo "$file is missing: run make release sign first, with the same VERSION." >&2; exit 1; }
done
metadata=$(mktemp)
trap 'rm -f "$metadata"' EXIT

# Signatures name a digest, since a tag can move.
docker buildx build --platform linux/amd64,linux/arm64 --sbom=true --push --metadata-file "$metadata" \
  --build-arg "VERSION=$VERSION" --build-arg "REVISION=$REVISION" --tag "$RELEASE_IMAGE:$VERSION" .
cosign sign --yes "$@" "$RELEASE_IMAGE@$(jq -r '."containerimage.digest"' "$metadata")"

helm push "$chart" "oci://$REGISTRY/charts" 2>&1 | tee "$metadata"
cosign sign --yes "$@" "$REGISTRY/charts/control-plane-exporter@$(sed -n 's/^Digest: //p' "$metadata")"

flags=(--verify-tag --generate-notes)
[[ $VERSION != *-* ]] || flags+=(--prerelease)
gh release create "v$VERSION" "${flags[@]}" dist/*
