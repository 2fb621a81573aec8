about: Add-ons run on a worker, whose Node is read by name. A host-network pod's holder is the host's name, and a finished pod is no target.
objects:
  - {apiVersion: v1, kind: Node, metadata: {name: cp1, labels: {node-role.kubernetes.io/control-plane: ""}}, status: {addresses: [{type: InternalIP, address: 192.0.2.11}]}}
  - {apiVersion: v1, kind: Node, metadata: {name: w1}, status: {addresses: [{type: InternalIP, address: 192.0.2.21}, {type: Hostname, address: ip-21}]}}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: kube-system, name: kube-apiserver-cp1, labels: {component: kube-apiserver}, annotations: {kubernetes.io/config.mirror: a}}
    spec: {nodeName: cp1, hostNetwork: true, containers: [{name: kube-apiserver, image: example.invalid/a, command: [kube-apiserver, --secure-port=8443]}]}
    status: {phase: Running, podIP: 192.0.2.11}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: kube-system, name: ccm-x7k2p, labels: {k8s-app: aws-cloud-controller-manager}}
    spec: {nodeName: w1, hostNetwork: true, containers: [{name: ccm, image: example.invalid/a, args: [--v=2]}]}
    status: {phase: Running, podIP: 192.0.2.21}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: kube-system, name: cluster-autoscaler-new, labels: {app: cluster-autoscaler}}
    spec: {nodeName: w1, containers: [{name: main, image: example.invalid/a, command: [./cluster-autoscaler, "--address=:8086"]}]}
    status: {phase: Running, podIP: 198.51.100.5}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: kube-system, name: cluster-autoscaler-old, labels: {app: cluster-autoscaler}}
    spec: {nodeName: w1, containers: [{name: main, image: example.invalid/a}]}
    status: {phase: Failed, podIP: 198.51.100.6}
  - apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {namespace: kube-system, name: cloud-controller-manager}
    spec: {holderIdentity: ip-21_7d0c6a52-1f0b-4c57-9a41-0b6f3e2d8c11, leaseDurationSeconds: 60, leaseTransitions: 0, renewTime: "{{now}}"}
query: "?component=kube-apiserver,cloud-controller-manager&component=cluster-autoscaler"
targets:
  - {job: apiserver, url: "https://192.0.2.11:8443/metrics", route: direct, auth: token}
  - {job: cloud-controller-manager, url: "https://192.0.2.21:10258/metrics", route: direct, auth: token}
  - {job: cluster-autoscaler, url: "http://198.51.100.5:8086/metrics", route: direct, auth: none}
metrics:
  - control_plane_leader_info{component="cloud-controller-manager",holder_node="w1",holder_pod="ccm-x7k2p"} 1
absent:
  - control_plane_target_info
