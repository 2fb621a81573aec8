about: A control plane under systemd, on Nodes with an older role label and full names. The holder has the kernel's short name. One target is excluded.
objects:
  - apiVersion: v1
    kind: Node
    metadata: {name: cp1.example.com, labels: {kubernetes.io/role: master}}
    status: {addresses: [{type: InternalIP, address: 192.0.2.11}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: cp2.example.com, labels: {kubernetes.io/role: master}}
    status: {addresses: [{type: InternalIP, address: 192.0.2.12}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: a-worker, labels: {kubernetes.io/role: node}}
    status: {addresses: [{type: InternalIP, address: 192.0.2.21}]}
  - apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {namespace: kube-system, name: kube-scheduler}
    spec: {holderIdentity: cp2_0b5d3c0e-7f41-4a52-9d0c-1e6f2a8b7c34, leaseDurationSeconds: 60, acquireTime: "{{now}}", renewTime: "{{now}}"}
config:
  exclude_targets: [{component: kube-controller-manager, node: cp1.example.com}]
targets:
  - {job: kube-scheduler, instance: "192.0.2.11:10259", route: direct, auth: token}
  - {job: kube-scheduler, instance: "192.0.2.12:10259", route: direct, auth: token}
  - {job: kube-controller-manager, instance: "192.0.2.12:10257", route: direct, auth: token}
metrics:
  - control_plane_leader_info{component="kube-scheduler",holder_node="cp2.example.com",holder_instance="192.0.2.12:10259"} 1
