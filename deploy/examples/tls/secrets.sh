#!/usr/bin/env bash
# Prints the Secrets that values.yaml beside it names, for tls.enabled without cert-manager:
#
#   secrets.sh CA_DIR SCRAPER_NAMESPACE | kubectl apply --server-side -f -
#
# The first run makes a CA in CA_DIR. Keep that folder secret. The certificates
# last a year, and another run with the same folder renews them.
set -euo pipefail
usage='usage: secrets.sh CA_DIR SCRAPER_NAMESPACE'
ca=${1:?$usage} scraper_namespace=${2:?$usage} namespace=${NAMESPACE:-control-plane-exporter}

umask 077
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
new_key() { openssl ecparam -name prime256v1 -genkey -noout -out "$1"; }

if [ ! -e "$ca/ca.key" ]; then
  mkdir -p "$ca"
  new_key "$ca/ca.key"
  openssl req -x509 -new -sha256 -key "$ca/ca.key" -subj /CN=control-plane-ca -days 3650 -out "$ca/ca.crt"
fi

# secret ROLE USAGE NAMESPACE... prints one certificate's Secret for each namespace.
secret() {
  local role=$1 name=control-plane-$1
  printf 'subjectAltName=DNS:%s\nextendedKeyUsage=%s\n' "$name" "$2" >"$work/extensions"
  shift 2
  new_key "$work/tls.key"
  openssl req -new -key "$work/tls.key" -subj "/CN=$name" |
    openssl x509 -req -sha256 -CA "$ca/ca.crt" -CAkey "$ca/ca.key" -set_serial "0x$(openssl rand -hex 16)" \
      -days 365 -extfile "$work/extensions" -out "$work/tls.crt"
  for each in $(printf '%s\n' "$@" | sort -u); do
    cat <<YAML
---
apiVersion: v1
kind: Secret
metadata: {namespace: "$each", name: control-plane-exporter-$role-tls}
type: kubernetes.io/tls
data:
  ca.crt: $(openssl base64 -A <"$ca/ca.crt")
  tls.crt: $(openssl base64 -A <"$work/tls.crt")
  tls.key: $(openssl base64 -A <"$work/tls.key")
YAML
  done
}

secret exporter serverAuth "$namespace"
secret relay serverAuth "$namespace"
secret kube-proxy serverAuth "$namespace"
# The objects for kube-prometheus-stack take it from the chart's namespace.
secret scraper clientAuth "$namespace" "$scraper_namespace"
