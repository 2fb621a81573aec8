about: Past the limits, the newest lock has no pod and the other no standby. Both keep their leader.
config:
  elections: {max_workloads: 1, max_candidates: 1}
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: a, name: op}
  spec: {replicas: 2, selector: {matchLabels: {app: op}}, template: {metadata: {labels: {app: op}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: a
    name: op-6d5f7c9b8-x2k4q
    labels: {app: op}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: op-6d5f7c9b8, uid: '1', controller: true}]
  spec: {nodeName: w1, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.1
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: a
    name: op-6d5f7c9b8-m4n7p
    labels: {app: op}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: op-6d5f7c9b8, uid: '1', controller: true}]
  spec: {nodeName: w2, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.2
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: a, name: first}
  spec: {holderIdentity: 'op-6d5f7c9b8-x2k4q', leaseDurationSeconds: 3600, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now}}'}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: b, name: second}
  spec: {holderIdentity: 'op-6d5f7c9b8-m4n7p', leaseDurationSeconds: 3600, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now}}'}
metrics:
- control_plane_exporter_workloads_ignored 2
- control_plane_candidate{component="a/first"} 1
- control_plane_leader_info{component="b/second",holder_pod=""} 1
- control_plane_has_leader{component="b/second"} 1
