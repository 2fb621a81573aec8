#!/usr/bin/env bash
# dist.sh OS/ARCH... writes an archive for each, the packaged chart and their
# checksums to dist/. Run it through `make dist`.
set -euo pipefail

rm -rf dist
for platform in "$@"; do
  name=control-plane-exporter-$VERSION.${platform/\//-}
  mkdir -p "dist/$name/deploy" "dist/$name/mixin"
  GOOS=${platform%/*} GOARCH=${platform#*/} deploy/build.sh "dist/$name/control-plane-exporter"
  cp -R LICENSE README.md docs "dist/$name"
  cp -R deploy/examples "dist/$name/deploy"
  cp -R mixin/generated "dist/$name/mixin"
  tar -C dist --owner=0 --group=0 -czf "dist/$name.tar.gz" "$name"
  rm -r "dist/$name"
done

"$HELM" package deploy/chart --version "$VERSION" --app-version "$VERSION" --destination dist
cd dist
sha256sum -- *.tar.gz *.tgz >sha256sums.txt
