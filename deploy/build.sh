#!/bin/sh
# build.sh OUTPUT builds the release binary, for the image and the archives alike.
# VERSION defaults to the chart's appVersion. Run it from the top of the checkout.
set -eu

[ -n "${VERSION:-}" ] || while read -r key value; do
  [ "$key" != appVersion: ] || VERSION=$value
done <deploy/chart/Chart.yaml

stamp=github.com/prometheus/common/version
CGO_ENABLED=0 go build -trimpath -buildvcs=false -o "$1" \
  -ldflags "-s -w -X $stamp.Version=$VERSION -X $stamp.Revision=${REVISION:-}" \
  ./cmd/control-plane-exporter
