about: The Node is registered under its full name, but the holder has the kernel's host name, which is the short one.
objects:
  - apiVersion: v1
    kind: Node
    metadata: {name: cp1.example.com, labels: {node-role.kubernetes.io/control-plane: "", kubernetes.io/hostname: cp1.example.com}}
    status: {addresses: [{type: InternalIP, address: 192.0.2.11}, {type: Hostname, address: cp1.example.com}]}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: kube-system
      name: kube-scheduler-cp1.example.com
      labels: {component: kube-scheduler, tier: control-plane}
      annotations: {kubernetes.io/config.mirror: a1c, kubernetes.io/config.source: file}
    spec:
      nodeName: cp1.example.com
      hostNetwork: true
      containers: [{name: kube-scheduler, image: example.invalid/kube-scheduler, command: [kube-scheduler]}]
    status: {phase: Running, hostIP: 192.0.2.11, podIP: 192.0.2.11}
  - apiVersion: coordination.k8s.io/v1
    kind: Lease
    metadata: {namespace: kube-system, name: kube-scheduler}
    spec: {holderIdentity: cp1_1e27a1c0-8a6a-43ec-a4ed-e6a46b4cb242, leaseDurationSeconds: 60, acquireTime: "{{now-600}}", renewTime: "{{now}}"}
metrics:
  - control_plane_leader_info{component="kube-scheduler",holder="cp1",holder_node="cp1.example.com",holder_pod="kube-scheduler-cp1.example.com",holder_instance="192.0.2.11:10259"} 1
