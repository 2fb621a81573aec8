about: A pod's name is cut to 63 characters, which costs it a dash, the hash, and then the end of its Deployment's name. The pods are gone.
objects:
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: length-46, name: cloud-observability-operator-controller-manage}
  spec: {replicas: 1, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: length-46, name: lock}
  spec: {holderIdentity: 'cloud-observability-operator-controller-manage-6d5f7c9b84-x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-4000}}', renewTime: '{{now-3600}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: length-47, name: cloud-observability-operator-controller-manager}
  spec: {replicas: 1, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: length-47, name: lock}
  spec: {holderIdentity: 'cloud-observability-operator-controller-manager-6d5f7c9b84x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-4000}}', renewTime: '{{now-3600}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: length-50, name: cloud-observability-operator-controller-manager-fo}
  spec: {replicas: 0, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: length-50, name: lock}
  spec: {holderIdentity: 'cloud-observability-operator-controller-manager-fo-6d5f7c9x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-4000}}', renewTime: '{{now-3600}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: length-51, name: cloud-observability-operator-controller-manager-for}
  spec: {replicas: 1, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: length-51, name: lock}
  spec: {holderIdentity: 'cloud-observability-operator-controller-manager-for-6d5f7cx2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-4000}}', renewTime: '{{now-3600}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: length-57, name: cloud-observability-operator-controller-manager-for-the-e}
  spec: {replicas: 1, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: length-57, name: lock}
  spec: {holderIdentity: 'cloud-observability-operator-controller-manager-for-the-e-x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-4000}}', renewTime: '{{now-3600}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: length-58, name: cloud-observability-operator-controller-manager-for-the-ea}
  spec: {replicas: 0, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: length-58, name: lock}
  spec: {holderIdentity: 'cloud-observability-operator-controller-manager-for-the-eax2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-4000}}', renewTime: '{{now-3600}}'}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {namespace: length-70, name: cloud-observability-operator-controller-manager-for-the-east-region-of}
  spec: {replicas: 1, selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: example.invalid/c}]}}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: length-70, name: lock}
  spec: {holderIdentity: 'cloud-observability-operator-controller-manager-for-the-eax2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-4000}}', renewTime: '{{now-3600}}'}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {namespace: removed, name: lock}
  spec: {holderIdentity: 'removed-observability-operator-controller-managers-6d5f7c9x2k4q', leaseDurationSeconds: 15, leaseTransitions: 1, acquireTime: '{{now-4000}}', renewTime: '{{now-3600}}'}
metrics:
- control_plane_leader_wanted{component="length-46/lock"} 1
- control_plane_leader_wanted{component="length-47/lock"} 1
- control_plane_leader_wanted{component="length-50/lock"} 0
- control_plane_leader_wanted{component="length-51/lock"} 1
- control_plane_leader_wanted{component="length-57/lock"} 1
- control_plane_leader_wanted{component="length-58/lock"} 0
- control_plane_leader_wanted{component="length-70/lock"} 1
- control_plane_leader_wanted{component="removed/lock"} 0
