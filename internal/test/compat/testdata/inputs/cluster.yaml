# The least that brings out every series and JSON key of the first release.
apiVersion: v1
kind: Node
metadata: {name: cp2, labels: {node-role.kubernetes.io/control-plane: ""}}
status: {addresses: [{type: InternalIP, address: 192.0.2.2}]}
---
apiVersion: v1
kind: Pod
metadata: {namespace: kube-system, name: kube-scheduler-cp2, labels: {component: kube-scheduler, tier: control-plane}, annotations: {kubernetes.io/config.mirror: a}}
spec: {nodeName: cp2, hostNetwork: true, containers: [{name: kube-scheduler, image: example.invalid/kube-scheduler, command: [kube-scheduler, "--bind-address=0.0.0.0"]}]}
status: {phase: Running, podIP: 192.0.2.2}
---
apiVersion: v1
kind: Pod
metadata: {namespace: kube-system, name: kube-controller-manager-cp2, labels: {component: kube-controller-manager, tier: control-plane}, annotations: {kubernetes.io/config.mirror: a}}
spec: {nodeName: cp2, hostNetwork: true, containers: [{name: kube-controller-manager, image: example.invalid/kube-controller-manager, command: [kube-controller-manager, "--leader-elect=false"]}]}
status: {phase: Running, podIP: 192.0.2.2}
---
apiVersion: v1
kind: Pod
metadata: {namespace: kube-system, name: etcd-cp2, labels: {component: etcd, tier: control-plane}, annotations: {kubernetes.io/config.mirror: a}}
spec: {nodeName: cp2, hostNetwork: true, containers: [{name: etcd, image: example.invalid/etcd, command: [etcd, "--listen-metrics-urls=http://0.0.0.0:2381"]}]}
status: {phase: Running, podIP: 192.0.2.2}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: kube-system, name: kube-scheduler}
spec: {holderIdentity: cp1_00000000-0000-4000-8000-000000000001, leaseDurationSeconds: 3600, leaseTransitions: 4, acquireTime: "2025-01-01T00:00:00.000000Z", renewTime: "2025-01-01T00:00:00.000000Z"}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: shop, name: expired}
spec: {holderIdentity: a, leaseDurationSeconds: 15, leaseTransitions: 1, renewTime: "2025-01-01T00:00:00.000000Z"}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: kube-system, name: cluster-autoscaler-status}
data:
  status: "{time: 2025-01-01 00:00:00 +0000 UTC, autoscalerStatus: Running, nodeGroups: [{name: a, health: {cloudProviderTarget: 1, nodeCounts: {registered: {total: 1, ready: 1}}}, scaleUp: {status: Backoff}}]}"
