#!/usr/bin/env bash
# scrapers.sh DIR writes the examples for vmagent and the OpenTelemetry Collector into DIR.
# Their jobs are those of the Prometheus example. Run it through `make generate`.
set -euo pipefail
out=$1
mkdir -p "$out"/{vmagent,opentelemetry}

scrape_configs() { sed -n '/^scrape_configs:/,$p' deploy/examples/prometheus/prometheus.yml; }
notice="# Written by \`make generate\` from ../prometheus/prometheus.yml. docs/prometheus.md explains it."

cat >"$out/vmagent/scrape.yml" <<YAML
$notice
#
#   vmagent -promscrape.config=scrape.yml -promscrape.httpSDCheckInterval=15s \\
#     -remoteWrite.url=http://metrics.example.com/api/v1/write
#
# vmagent refuses refresh_interval. The second flag takes its place.
global:
  scrape_interval: 15s

$(scrape_configs | sed '/refresh_interval:/d')
YAML

cat >"$out/opentelemetry/collector.yaml" <<YAML
$notice
#
#   otelcol-contrib --config=collector.yaml
#
# Put your store's address under exporters.
receivers:
  prometheus:
    config:
      global:
        scrape_interval: 15s

$(scrape_configs | sed 's/^./      &/')

exporters:
  otlp_http:
    endpoint: http://metrics.example.com/api/v1/otlp

service:
  pipelines:
    metrics:
      receivers: [prometheus]
      exporters: [otlp_http]
YAML
