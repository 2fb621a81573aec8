about: Holders that look like pods of a Deployment that is gone, but may be something else. Nothing is claimed.
objects:
- {apiVersion: v1, kind: Node, metadata: {name: pool-md-0-6d5f7c9b8-x2k4q}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: kube-system, name: plndr-cp-lock}
  spec: {holderIdentity: 'pool-md-0-6d5f7c9b8-x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now-3600}}'}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: kube-system, name: cloud-controller-manager}
  spec: {holderIdentity: 'ccm-6d5f7c9b8-x2k4q_6513270e-269e-4d37-b2a7-4de452e6b438', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now-3600}}'}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: a, name: host}
  spec: {holderIdentity: 'prod-worker-01234', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now-3600}}'}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {namespace: a, name: rollout-6d5f7c9b8}
  spec: {replicas: 1, selector: {matchLabels: {app: rollout-6d5f7c9b8}}, template: {metadata: {labels: {app: rollout-6d5f7c9b8}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: a, name: rollout}
  spec: {holderIdentity: 'rollout-6d5f7c9b8-x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now-3600}}'}
absent:
- control_plane_leader_wanted{component="kube-system/plndr-cp-lock"}
- control_plane_leader_wanted{component="cloud-controller-manager"}
- control_plane_leader_wanted{component="a/host"}
- control_plane_leader_wanted{component="a/rollout"}
