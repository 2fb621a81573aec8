# A cluster that shows every metric. The test hands the scheduler's Lease to cp2.
apiVersion: v1
kind: Node
metadata: {name: cp2, labels: {node-role.kubernetes.io/control-plane: ""}}
status: {addresses: [{type: InternalIP, address: 192.0.2.12}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: kube-scheduler-cp2
  labels: {component: kube-scheduler, tier: control-plane}
  annotations: {kubernetes.io/config.mirror: a}
spec:
  nodeName: cp2
  hostNetwork: true
  containers: [{name: kube-scheduler, image: example.invalid/kube-scheduler, command: [kube-scheduler, --bind-address=127.0.0.1]}]
status: {phase: Running, podIP: 192.0.2.12}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: kube-controller-manager-cp2
  labels: {component: kube-controller-manager, tier: control-plane}
  annotations: {kubernetes.io/config.mirror: b}
spec:
  nodeName: cp2
  hostNetwork: true
  containers: [{name: kube-controller-manager, image: example.invalid/kube-controller-manager, command: [kube-controller-manager, --leader-elect=false]}]
status: {phase: Running, podIP: 192.0.2.12}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: kube-system, name: kubeadm-config}
data: {ClusterConfiguration: "etcd: {external: {endpoints: ['https://198.51.100.31:2379']}}"}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: kube-system, name: kube-scheduler}
spec: {holderIdentity: cp1_7d0c6a52-1f0b-4c57-9a41-0b6f3e2d8c11, leaseDurationSeconds: 3600, leaseTransitions: 4, acquireTime: "2025-03-01T09:00:00.000000Z", renewTime: "2025-03-01T09:00:00.000000Z"}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: shop, name: abandoned}
spec: {holderIdentity: "<b>\"\\\e[2J", leaseDurationSeconds: 15, leaseTransitions: 1, renewTime: "2025-03-01T09:00:00.000000Z"}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: shop, name: no-duration}
spec: {holderIdentity: a, leaseTransitions: 0}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: kube-system, name: cluster-autoscaler-status}
data:
  status: |
    time: 2025-03-01 09:00:00 +0000 UTC
    autoscalerStatus: Running
    nodeGroups:
    - name: pool
      health: {cloudProviderTarget: 5, nodeCounts: {registered: {total: 3, ready: 3}, longUnregistered: 2}}
      scaleUp: {status: Backoff}
---
apiVersion: v1
kind: Node
metadata: {name: cp3, labels: {node-role.kubernetes.io/etcd: ""}}
status: {addresses: [{type: InternalIP, address: 192.0.2.13}], conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: kube-system
  name: etcd-manager-events-cp3
  labels: {k8s-app: etcd-manager-events}
  annotations: {kubernetes.io/config.mirror: c}
spec:
  nodeName: cp3
  hostNetwork: true
  containers: [{name: etcd, image: example.invalid/etcd, command: [etcd, "--listen-client-urls=https://192.0.2.13:4002"]}]
status: {phase: Running, podIP: 192.0.2.13, conditions: [{type: Ready, status: "True"}]}
