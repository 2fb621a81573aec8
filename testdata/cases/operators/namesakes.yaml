about: Two teams run the same StatefulSet. A lock beside one of them means that one, and a lock elsewhere means neither.
objects:
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {namespace: a, name: db}
  spec: {replicas: 1, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: a
    name: db-0
    labels: {app: db}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: '1', controller: true}]
  spec: {nodeName: w1, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.1
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {namespace: b, name: db}
  spec: {replicas: 1, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: b
    name: db-0
    labels: {app: db}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: '1', controller: true}]
  spec: {nodeName: w2, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.2
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: b, name: lock}
  spec: {holderIdentity: 'db-0', leaseDurationSeconds: 3600, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now}}'}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: c, name: lock}
  spec: {holderIdentity: 'db-0', leaseDurationSeconds: 3600, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now}}'}
metrics:
- control_plane_candidate{component="b/lock",candidate_namespace="b",candidate_node="w2"} 1
- control_plane_leader_info{component="c/lock",holder_pod="",holder_node=""} 1
absent:
- control_plane_candidate{component="c/lock"}
