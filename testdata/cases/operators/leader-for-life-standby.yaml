about: The standby of a leader-for-life operator is never ready, so its Service hides it. /sd lists both.
config:
  elections:
    expect: [shop/op-lock]
query: ?component=shop/op-lock
targets:
- {url: 'http://198.51.100.1:8383/metrics', auth: none}
- {url: 'http://198.51.100.2:8383/metrics', auth: none}
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: shop, name: op}
  spec: {replicas: 2, selector: {matchLabels: {app: op}}, template: {metadata: {labels: {app: op}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: shop
    name: op-6d5f7c9b8-x2k4q
    labels: {app: op}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: op-6d5f7c9b8, uid: '1', controller: true}]
  spec: {nodeName: w1, containers: [{name: c, image: example.invalid/c, ports: [{name: webhook, containerPort: 9443}, {name: http-metrics, containerPort: 8383}]}]}
  status:
    podIP: 198.51.100.1
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: shop
    name: op-6d5f7c9b8-m4n7p
    labels: {app: op}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: op-6d5f7c9b8, uid: '1', controller: true}]
  spec: {nodeName: w2, containers: [{name: c, image: example.invalid/c, ports: [{name: webhook, containerPort: 9443}, {name: http-metrics, containerPort: 8383}]}]}
  status:
    podIP: 198.51.100.2
    conditions: [{type: Ready, status: 'False'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: v1
  kind: ConfigMap
  metadata:
    namespace: shop
    name: op-lock
    ownerReferences: [{apiVersion: v1, kind: Pod, name: op-6d5f7c9b8-x2k4q, uid: '{{uid shop/op-6d5f7c9b8-x2k4q}}'}]
metrics:
- control_plane_candidate{component="shop/op-lock",candidate_pod="op-6d5f7c9b8-m4n7p"} 0
