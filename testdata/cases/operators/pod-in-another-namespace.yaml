about: cert-manager keeps its lock in kube-system, and adds a suffix to its pod's name. A Job that shares its labels is no candidate.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: cert-manager, name: cert-manager}
  spec: {replicas: 2, selector: {matchLabels: {app: cert-manager}}, template: {metadata: {labels: {app: cert-manager}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: cert-manager
    name: cert-manager-8f7d6c5b4-r3t6v
    labels: {app: cert-manager}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cert-manager-8f7d6c5b4, uid: '1', controller: true}]
  spec: {nodeName: w1, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.1
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: cert-manager
    name: cert-manager-8f7d6c5b4-k9x2m
    labels: {app: cert-manager}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cert-manager-8f7d6c5b4, uid: '1', controller: true}]
  spec: {nodeName: w2, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.2
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: cert-manager
    name: check-b7n4q
    labels: {app: cert-manager}
    ownerReferences: [{apiVersion: apps/v1, kind: Job, name: check, uid: '1', controller: true}]
  spec: {nodeName: w3, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.3
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-86400}}'}}}]
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: kube-system, name: cert-manager-controller}
  spec: {holderIdentity: 'cert-manager-8f7d6c5b4-r3t6v-external-cert-manager-controller', leaseDurationSeconds: 3600, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now}}'}
metrics:
- control_plane_leader_info{component="kube-system/cert-manager-controller",holder_pod="cert-manager-8f7d6c5b4-r3t6v",holder_node="w1"} 1
- control_plane_candidate{candidate_namespace="cert-manager",candidate_pod="cert-manager-8f7d6c5b4-r3t6v",candidate_node="w1"} 1
- control_plane_candidate{candidate_pod="cert-manager-8f7d6c5b4-k9x2m"} 0
- control_plane_leader_wanted{component="kube-system/cert-manager-controller"} 1
absent:
- control_plane_candidate{candidate_pod="check-b7n4q"}
