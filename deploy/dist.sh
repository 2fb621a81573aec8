#!/usr/bin/env bash
# dist.sh OS/ARCH... writes an archive for each, a krew manifest, the packaged chart and their
# checksums to dist/. Run it through `make dist`, or `make release`, which sets
# SYFT to add a list of each program's modules, and RELEASE_IMAGE to name the chart's image.
set -euo pipefail

rm -rf dist
for platform in "$@"; do
  name=control-plane-exporter-$VERSION.${platform/\//-}
  mkdir -p "dist/$name/deploy" "dist/$name/mixin"
  GOOS=${platform%/*} GOARCH=${platform#*/} deploy/build.sh "dist/$name/control-plane-exporter"
  [ -z "${SYFT:-}" ] || SYFT_CHECK_FOR_APP_UPDATE=false "$SYFT" scan --quiet "file:dist/$name/control-plane-exporter" \
    --source-name control-plane-exporter --source-version "$VERSION" --output "spdx-json=dist/$name.spdx.json"
  cp -R LICENSE README.md CHANGELOG.md docs "dist/$name"
  cp -R deploy/examples "dist/$name/deploy"
  cp -R mixin/generated "dist/$name/mixin"
  tar -C dist --owner=0 --group=0 -czf "dist/$name.tar.gz" "$name"
  rm -r "dist/$name"
done

cp -R deploy/chart dist/chart
if [ -n "${RELEASE_IMAGE:-}" ]; then
  sed "/# No image is published/d; s|^  repository: control-plane-exporter$|  repository: $RELEASE_IMAGE|" deploy/chart/values.yaml >dist/chart/values.yaml
  grep -qxF "  repository: $RELEASE_IMAGE" dist/chart/values.yaml || { echo "values.yaml has no image.repository to replace: mend $0." >&2; exit 1; }
fi
"$HELM" package dist/chart --version "$VERSION" --app-version "$VERSION" --destination dist
rm -r dist/chart

cd dist
../deploy/krew.sh "$@" >control-plane.yaml
sha256sum -- control-plane-exporter-* control-plane.yaml >sha256sums.txt
