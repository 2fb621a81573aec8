about: A Rollout runs the pods of a Deployment that has its name and no replicas. Its leader has crashed, so that is not "scaled to zero".
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: argo, name: web}
  spec: {replicas: 0, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    namespace: argo
    name: web-6d5f7c9b8
    ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: web, uid: '1', controller: true}]
  spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: argo
    name: web-6d5f7c9b8-x2k4q
    labels: {app: a}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-6d5f7c9b8, uid: '2', controller: true}]
  spec: {nodeName: w1, containers: [{name: c, image: example.invalid/c}]}
  status:
    conditions: [{type: Ready, status: 'False'}]
    containerStatuses: [{name: c, state: {waiting: {reason: CrashLoopBackOff}}}]
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: argo, name: lock}
  spec: {holderIdentity: 'web-6d5f7c9b8-x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-4000}}', renewTime: '{{now-3600}}'}
wait_for:
- control_plane_has_leader{component="argo/lock"} 0
metrics:
- control_plane_candidate{component="argo/lock",candidate_pod="web-6d5f7c9b8-x2k4q"} 0
absent:
- control_plane_leader_wanted{component="argo/lock"}
