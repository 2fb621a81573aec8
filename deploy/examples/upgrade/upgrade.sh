#!/bin/sh
# Takes control-plane Nodes out of service one at a time, each only when the others can carry the cluster.
#
#   upgrade.sh STOP START NODE...
#
# STOP and START are your own commands, and each gets the Node's name as its last argument.
# STOP must not return while the Node's components still run. If it drains the Node, it needs
# --delete-emptydir-data for the exporter's pod. RETRY_SECONDS limits each wait for a yes or a Node.
# kubectl must be on the PATH, and the kubeconfig must name an API address that survives the Node, such as a load balancer's.
set -eu
[ $# -ge 3 ] || { echo "usage: $0 STOP START NODE..." >&2; exit 2; }
stop=$1 start=$2 patience=${RETRY_SECONDS:-300}
shift 2

# Only the last answer is printed. The pause is random, so that two scripts that refuse each other fall out of step.
retry() {
  deadline=$(($(date +%s) + patience))
  until answer=$("$@" 2>&1); do
    [ "$(date +%s)" -lt "$deadline" ] || { printf '%s\n' "$answer" >&2; return 1; }
    sleep $((5 + $(od -An -N1 -tu1 /dev/urandom) % 20))
  done
  printf '%s\n' "$answer"
}

kube() { kubectl --request-timeout=20s "$@"; }

# can-stop does not count a cordoned peer. So of two scripts that cordon before they ask, only one can get a yes.
claim() {
  kube cordon "$1" && control-plane-exporter can-stop "$1" && return
  kube uncordon "$1"
  return 1
}

# A Node that was only asked about is given back. One that may be down keeps its cordon, which holds other scripts off.
asking='' stopped=''
finish() {
  [ -z "$asking" ] || kube uncordon "$asking" >&2
  [ -z "$stopped" ] || echo "$stopped is still cordoned. Once it is back, run: kubectl uncordon $stopped" >&2
}
trap finish EXIT
trap 'exit 2' HUP INT TERM

for node in "$@"; do
  cordoned=$(kube get node "$node" --output='jsonpath={.spec.unschedulable}')
  [ "$cordoned" != true ] || { echo "$node is cordoned already. If nobody is working on it, run: kubectl uncordon $node" >&2; exit 1; }

  asking=$node
  retry claim "$node"
  asking='' stopped=$node
  $stop "$node"
  for component in etcd kube-controller-manager kube-scheduler; do
    control-plane-exporter wait "$component" --not-on="$node"
  done
  $start "$node"
  control-plane-exporter wait --node="$node" --timeout="${patience}s"
  retry kube uncordon "$node"
  stopped=''
done
