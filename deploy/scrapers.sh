#!/usr/bin/env bash
# scrapers.sh DIR writes the examples for vmagent, the OpenTelemetry Collector and the prometheus chart into DIR.
# Their jobs are those of the Prometheus example. Run it through `make generate`.
set -euo pipefail
out=$1
mkdir -p "$out"/{vmagent,opentelemetry,prometheus-chart}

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

jobs_of() { sed '1,/^scrape_configs:/d' "deploy/examples/prometheus/$1"; }

cat >"$out/prometheus-chart/values.yaml" <<YAML
$notice
#
# Values for the chart prometheus-community/prometheus. Helm replaces a list or a text
# whole, so if you already set one of these two values, join yours with it.
server:
  extraSecretMounts:
    # deploy/chart makes this Secret in the namespace that its scraper.namespace names.
    - name: control-plane-exporter-scraper
      secretName: control-plane-exporter-scraper
      mountPath: /etc/mount-secret/control-plane-exporter-scraper
      readOnly: true
      # Prometheus must start without it, since it scrapes much else.
      optional: true

# That chart appends this text to its own list of jobs.
extraScrapeConfigs: |
$(jobs_of prometheus.yml)

  # Has targets only with kubeProxy.enabled.
$(jobs_of kube-proxy.yml)
YAML
