about: Locks that a healthy cluster leaves behind. None should have a leader.
objects:
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: gone, name: lock}
  spec: {holderIdentity: 'shop-operator-6d5f7c9b8-x2k4q_6513270e-269e-4d37-b2a7-4de452e6b438', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now-3600}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: zero, name: idle}
  spec: {replicas: 0, selector: {matchLabels: {app: idle}}, template: {metadata: {labels: {app: idle}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: zero, name: lock}
  spec: {holderIdentity: 'idle-6d5f7c9b8-x2k4q_6513270e-269e-4d37-b2a7-4de452e6b438', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now-3600}}'}
- apiVersion: batch/v1
  kind: Job
  metadata: {namespace: job, name: migrate}
  spec: {manualSelector: true, selector: {matchLabels: {app: migrate}}, template: {metadata: {labels: {app: migrate}}, spec: {restartPolicy: Never, containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: job, name: lock}
  spec: {holderIdentity: 'migrate-x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now-3600}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: kyverno, name: admission}
  spec: {replicas: 1, selector: {matchLabels: {app: admission}}, template: {metadata: {labels: {app: admission}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: kyverno
    name: admission-6d5f7c9b8-x2k4q
    labels: {app: admission}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: admission-6d5f7c9b8, uid: '1', controller: true}]
  spec: {nodeName: w1, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.1
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-3590}}'}}}]
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: kyverno, name: kyvernopre}
  spec: {holderIdentity: 'admission-6d5f7c9b8-x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-3605}}', renewTime: '{{now-3600}}'}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: kube-system, name: kubevip-web}
  spec: {holderIdentity: '', leaseDurationSeconds: 1, leaseTransitions: 1, acquireTime: '{{now-900}}', renewTime: '{{now-900}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: tekton, name: controller}
  spec: {replicas: 1, selector: {matchLabels: {app: controller}}, template: {metadata: {labels: {app: controller}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: v1
  kind: Pod
  metadata:
    namespace: tekton
    name: controller-7c9d8b6f5-m4n7p
    labels: {app: controller}
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: controller-7c9d8b6f5, uid: '1', controller: true}]
  spec: {nodeName: w2, containers: [{name: c, image: example.invalid/c}]}
  status:
    podIP: 198.51.100.2
    conditions: [{type: Ready, status: 'True'}]
    containerStatuses: [{name: c, state: {running: {startedAt: '{{now-3000}}'}}}]
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: tekton, name: bucket.00-of-02}
  spec: {holderIdentity: 'controller-7c9d8b6f5-m4n7p_6513270e-269e-4d37-b2a7-4de452e6b438', leaseDurationSeconds: 3600, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now}}'}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: tekton, name: bucket.00-of-01}
  spec: {holderIdentity: 'controller-6d5f7c9b8-x2k4q_6513270e-269e-4d37-b2a7-4de452e6b438', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-7200}}', renewTime: '{{now-3600}}'}
metrics:
- control_plane_leader_wanted{component="gone/lock"} 0
- control_plane_leader_wanted{component="zero/lock"} 0
- control_plane_leader_wanted{component="job/lock"} 0
- control_plane_leader_wanted{component="kyverno/kyvernopre"} 0
- control_plane_leader_wanted{component="kube-system/kubevip-web"} 0
- control_plane_leader_wanted{component="tekton/bucket.00-of-01"} 0
