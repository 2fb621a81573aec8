about: On another distribution, a tenant may make OpenShift's namespaces. Its live lock there does not hide that the scheduler is dead, and its pod is no target.
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: cp1, labels: {node-role.kubernetes.io/control-plane: ""}}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: kubeadm-config}}
  - apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {namespace: kube-system, name: kube-scheduler}
    spec: {holderIdentity: cp1, leaseDurationSeconds: 15, leaseTransitions: 0, renewTime: "2025-04-02T06:10:00.000000Z"}
  - apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {namespace: openshift-kube-scheduler, name: kube-scheduler}
    spec: {holderIdentity: guest, leaseDurationSeconds: 600, leaseTransitions: 0, renewTime: "{{now}}"}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: openshift-kube-scheduler, name: guest, labels: {app: openshift-kube-scheduler}}
    spec: {containers: [{name: kube-scheduler, image: example.invalid/app}]}
    status: {phase: Running, podIP: 198.51.100.5}
targets: []
metrics:
  - control_plane_leader{component="kube-scheduler",holder="cp1"} 0
  - control_plane_leader{component="openshift-kube-scheduler/kube-scheduler",holder="guest"} 1
