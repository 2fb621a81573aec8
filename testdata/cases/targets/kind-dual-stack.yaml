about: kind with IPv6 binds the controller-manager to every address, but the scheduler to ::1. The flag picks the Node's second address.
objects:
  - apiVersion: v1
    kind: Node
    metadata: {name: cp1, labels: {node-role.kubernetes.io/control-plane: ""}}
    spec: {providerID: "kind://docker/kind/cp1"}
    status: {addresses: [{type: InternalIP, address: 192.0.2.11}, {type: InternalIP, address: "2001:db8::11"}]}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: kube-system, name: kube-scheduler-cp1, labels: {component: kube-scheduler}, annotations: {kubernetes.io/config.mirror: a}}
    spec: {nodeName: cp1, hostNetwork: true, containers: [{name: kube-scheduler, image: example.invalid/a, command: [kube-scheduler, "--bind-address=::1"]}]}
    status: {phase: Running, podIP: 192.0.2.11}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: kube-system, name: kube-controller-manager-cp1, labels: {component: kube-controller-manager}, annotations: {kubernetes.io/config.mirror: b}}
    spec: {nodeName: cp1, hostNetwork: true, containers: [{name: kube-controller-manager, image: example.invalid/a, command: [kube-controller-manager, "--bind-address=::"]}]}
    status: {phase: Running, podIP: 192.0.2.11}
flags: [--discovery.ip-family=ipv6]
targets:
  - {job: kube-scheduler, instance: "[2001:db8::11]:10259", route: none, problem: loopback}
  - {job: kube-controller-manager, url: "https://[2001:db8::11]:10257/metrics", route: direct, auth: token}
metrics:
  - control_plane_cluster_info{distribution="kind",managed="false"} 1
