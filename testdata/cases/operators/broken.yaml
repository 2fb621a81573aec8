about: Operators that have been dead for two days, and still should have a leader.
config:
  elections:
    expect: [d/lock]
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: a, name: unready}
  spec: {replicas: 2, selector: {matchLabels: {app: unready}}, template: {metadata: {labels: {app: unready}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: a
    name: unready-7c9d8b6f5-m4n7p
    labels: {app: unready}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: unready-7c9d8b6f5, uid: '1', controller: true}]
  spec: {nodeName: w1, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.1
    conditions: [{type: Ready, status: 'False'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: a, name: lock}
  spec: {holderIdentity: 'unready-6d5f7c9b8-x2k4q_6513270e-269e-4d37-b2a7-4de452e6b438', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-200000}}', renewTime: '{{now-172800}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: b, name: hung}
  spec: {replicas: 1, selector: {matchLabels: {app: hung}}, template: {metadata: {labels: {app: hung}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: b
    name: hung-6d5f7c9b8-x2k4q
    labels: {app: hung}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: hung-6d5f7c9b8, uid: '1', controller: true}]
  spec: {nodeName: w2, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.2
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-200010}}'}}}]
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: b, name: lock}
  spec: {holderIdentity: 'hung-6d5f7c9b8-x2k4q_6513270e-269e-4d37-b2a7-4de452e6b438', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-200000}}', renewTime: '{{now-172800}}'}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {namespace: c, name: db}
  spec: {replicas: 1, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: c, name: lock}
  spec: {holderIdentity: 'db-0', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-200000}}', renewTime: '{{now-172800}}'}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: d, name: lock}
  spec: {holderIdentity: 'gone-6d5f7c9b8-x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-200000}}', renewTime: '{{now-172800}}'}
metrics:
- control_plane_leader_wanted{component="a/lock"} 1
- control_plane_leader_wanted{component="b/lock"} 1
- control_plane_leader_wanted{component="c/lock"} 1
- control_plane_leader_wanted{component="d/lock"} 1
- control_plane_leader_expected{component="d/lock"} 1
- control_plane_candidate{component="a/lock",candidate_pod="unready-7c9d8b6f5-m4n7p"} 0
absent:
- control_plane_leader_expected{component="a/lock"}
