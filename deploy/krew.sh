#!/usr/bin/env bash
# krew.sh OS/ARCH... prints the manifest with which krew installs the archives in the current folder as a kubectl plugin.
# DOWNLOAD_URL is where those archives will be. dist.sh calls it.
set -euo pipefail

cat <<YAML
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: control-plane
spec:
  version: v$VERSION
  homepage: $HOMEPAGE
  shortDescription: Show the control plane's health and leaders
  description: |
    It tells whether the control plane is healthy, who leads etcd, the scheduler
    and the controller-manager, and whether it is safe to stop a Node.
    With control-plane-exporter in the cluster, it also tells why a leader changed.
  platforms:
YAML

for platform in "$@"; do
  name=control-plane-exporter-$VERSION.${platform/\//-}
  sum=$(sha256sum "$name.tar.gz")
  cat <<YAML
    - selector:
        matchLabels: {os: ${platform%/*}, arch: "${platform#*/}"}
      uri: ${DOWNLOAD_URL%/}/$name.tar.gz
      sha256: "${sum%% *}"
      files:
        - {from: $name/control-plane-exporter, to: .}
        - {from: $name/LICENSE, to: .}
      bin: control-plane-exporter
YAML
done
