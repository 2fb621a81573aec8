about: Somebody gave one of two MicroK8s control-plane Nodes the usual role label. The other is still part of the control plane.
objects:
  - apiVersion: v1
    kind: Node
    metadata:
      name: mk1
      labels: {microk8s.io/cluster: "true", node.kubernetes.io/microk8s-controlplane: microk8s-controlplane, node-role.kubernetes.io/control-plane: ""}
    status: {addresses: [{type: InternalIP, address: 192.0.2.11}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: mk2, labels: {microk8s.io/cluster: "true", node.kubernetes.io/microk8s-controlplane: microk8s-controlplane}}
    status: {addresses: [{type: InternalIP, address: 192.0.2.12}]}
query: ?component=kube-scheduler
targets:
  - {instance: "192.0.2.11:10259"}
  - {instance: "192.0.2.12:10259"}
