# A healthy control plane on one Node, with the least that brings out every series and JSON key. The test fills in HOST.
apiVersion: v1
kind: Node
metadata: {name: cp1, labels: {node-role.kubernetes.io/control-plane: ""}}
status: {addresses: [{type: InternalIP, address: HOST}], conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata: {namespace: kube-system, name: kube-scheduler-cp1, labels: {component: kube-scheduler, tier: control-plane}, annotations: {kubernetes.io/config.mirror: a}}
spec: {nodeName: cp1, hostNetwork: true, containers: [{name: kube-scheduler, image: example.invalid/kube-scheduler, command: [kube-scheduler, --bind-address=HOST]}]}
status: {phase: Running, podIP: HOST, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata: {namespace: kube-system, name: kube-controller-manager-cp1, labels: {component: kube-controller-manager, tier: control-plane}, annotations: {kubernetes.io/config.mirror: a}}
spec: {nodeName: cp1, hostNetwork: true, containers: [{name: kube-controller-manager, image: example.invalid/kube-controller-manager, command: [kube-controller-manager, --bind-address=HOST, --leader-elect=false]}]}
status: {phase: Running, podIP: HOST, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata: {namespace: kube-system, name: etcd-cp1, labels: {component: etcd, tier: control-plane}, annotations: {kubernetes.io/config.mirror: a}}
spec: {nodeName: cp1, hostNetwork: true, containers: [{name: etcd, image: example.invalid/etcd, command: [etcd, "--listen-client-urls=http://HOST:2379", "--advertise-client-urls=http://HOST:2379", "--listen-metrics-urls=http://HOST:2381"]}]}
status: {phase: Running, podIP: HOST, conditions: [{type: Ready, status: "True"}]}
---
# Nothing listens here, which makes a problem that is about a target, and leaves the verdict alone.
apiVersion: v1
kind: Pod
metadata: {namespace: kube-system, name: cloud-controller-manager-cp1, labels: {component: cloud-controller-manager, tier: control-plane}, annotations: {kubernetes.io/config.mirror: a}}
spec: {nodeName: cp1, hostNetwork: true, containers: [{name: cloud-controller-manager, image: example.invalid/cloud-controller-manager, command: [cloud-controller-manager, --bind-address=HOST]}]}
status: {phase: Running, podIP: HOST, conditions: [{type: Ready, status: "False"}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {namespace: kube-system, name: kube-scheduler}
spec: {holderIdentity: cp0_00000000-0000-4000-8000-000000000000, leaseDurationSeconds: 3600, leaseTransitions: 4, acquireTime: "2025-01-01T00:00:00.000000Z", renewTime: "2025-01-01T00:00:00.000000Z"}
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
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: shop}
spec: {replicas: 1, selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: shop, image: example.invalid/shop}]}}}
---
apiVersion: v1
kind: Pod
metadata:
  namespace: shop
  name: shop-6d5f7c9b8-x2k4q
  labels: {app: shop}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: shop-6d5f7c9b8, uid: "1", controller: true}]
spec: {nodeName: cp1, containers: [{name: shop, image: example.invalid/shop, ports: [{name: metrics, containerPort: 8080}]}]}
status: {phase: Running, podIP: HOST, conditions: [{type: Ready, status: "True"}]}
