#!/usr/bin/env bash
# generate.sh DIR writes DIR/chart/generated, the chart's schema and DIR/manifests. Run it
# through `make generate`; `make lint` points it at a copy and compares.
set -euo pipefail
out=$1

# Helm reads no file outside the chart, so the chart carries copies.
files=$out/chart/generated
rm -rf "$files" "$out/manifests"
mkdir -p "$files"/{dashboards,datadog,rules}
cp deploy/examples/prometheus/prometheus.yml "$files"
cp mixin/generated/*.yaml "$files/rules"
cp mixin/generated/dashboards/*.json "$files/dashboards"
cp deploy/examples/datadog/{exporter,relay,kube_scheduler,kube_controller_manager,etcd}.yaml "$files/datadog"
go run ./deploy/schema >"$out/chart/values.schema.json"

name=control-plane-exporter

# write DIR HELM_FLAG... writes the objects on its input, and then the chart's.
write() {
  local dir=$1
  shift
  mkdir -p "$dir"
  # With no extension kustomize still finds it, and `kubectl apply -f DIR` passes over it.
  cat >"$dir/Kustomization" <<YAML
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - $name.yaml
YAML
  {
    echo "# Written by \`make generate\` from deploy/chart. Do not edit."
    cat
    # Helm's versions differ in the blank lines that they leave.
    "$HELM" template "$name" "$out/chart" --namespace "$name" "$@" | sed '/^$/d; /^# Source: /d; /^ *helm.sh\/chart: /d'
  } >"$dir/$name.yaml"
}

# render DIR POD_SECURITY_LEVEL HELM_FLAG... writes one whole install.
render() {
  write "$1" "${@:3}" <<YAML
apiVersion: v1
kind: Namespace
metadata:
  name: $name
  labels:
    pod-security.kubernetes.io/enforce: $2
YAML
}

render "$out/manifests" restricted
render "$out/manifests/relay" privileged --set relay.enabled=true
render "$out/manifests/guard" privileged --set relay.enabled=true,guard.enabled=true
render "$out/manifests/relay-etcd-certs" privileged --set relay.enabled=true,relay.etcdCerts.enabled=true

# The scraper's token alone, for the installs above. Its namespace is not ours to make.
write "$out/manifests/scraper" --show-only templates/scraper.yaml --set scraper.namespace=monitoring </dev/null
