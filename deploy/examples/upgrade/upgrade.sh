#!/bin/sh
# Takes control-plane Nodes out of service one at a time, each only when the others can carry the cluster.
#
#   upgrade.sh STOP START NODE...
#
# STOP and START are your own commands, and each gets the Node's name as its last argument.
# The kubeconfig must name an API address that survives the Node, such as a load balancer's.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 STOP START NODE..." >&2; exit 2; }
stop=$1 start=$2
shift 2

# A Node that has just come back needs a while to be healthy. Only the last answer is printed.
retry() {
  deadline=$(($(date +%s) + ${RETRY_SECONDS:-300}))
  until answer=$("$@" 2>&1); do
    [ "$(date +%s)" -lt "$deadline" ] || { printf '%s\n' "$answer" >&2; return 1; }
    sleep 5
  done
  printf '%s\n' "$answer"
}

for node in "$@"; do
  retry control-plane-exporter can-stop "$node"
  $stop "$node"
  for component in etcd kube-controller-manager kube-scheduler; do
    control-plane-exporter wait "$component" --not-on="$node"
  done
  $start "$node"
  retry control-plane-exporter status --node="$node"
done
