about: From kOps 1.36 etcd-manager runs under go-runner. The Node that runs only an API server misses nothing, and its DNS name for etcd is no member.
objects:
  - apiVersion: v1
    kind: Node
    metadata: {name: cp1, labels: {node-role.kubernetes.io/control-plane: "", kops.k8s.io/instancegroup: a}}
    status: {addresses: [{type: InternalIP, address: 192.0.2.11}]}
  - apiVersion: v1
    kind: Node
    metadata: {name: api1, labels: {node-role.kubernetes.io/api-server: "", kops.k8s.io/instancegroup: b}}
    status: {addresses: [{type: InternalIP, address: 192.0.2.12}]}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: kube-system, name: kube-apiserver-api1, labels: {k8s-app: kube-apiserver}, annotations: {kubernetes.io/config.mirror: a}}
    spec:
      nodeName: api1
      hostNetwork: true
      containers:
        - name: kube-apiserver
          image: example.invalid/a
          command: [/go-runner]
          args: [/usr/local/bin/kube-apiserver, "--etcd-servers=https://main.etcd.example.com:4001", "--etcd-servers-overrides=coordination.k8s.io/leases#https://leases.etcd.example.com:4004"]
    status: {phase: Running, podIP: 192.0.2.12}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: kube-system, name: etcd-manager-main-cp1, labels: {k8s-app: etcd-manager-main}, annotations: {kubernetes.io/config.mirror: b}}
    spec:
      nodeName: cp1
      hostNetwork: true
      containers:
        - name: etcd-manager
          image: example.invalid/a
          command: [/go-runner]
          args: [--log-file=/var/log/etcd.log, /ko-app/etcd-manager, "--client-urls=https://main.etcd.example.com:4001"]
          env: [{name: ETCD_LISTEN_CLIENT_HTTP_URLS, value: "https://0.0.0.0:4011"}]
    status: {phase: Running, podIP: 192.0.2.11}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: kube-system, name: etcd-manager-leases-cp1, labels: {k8s-app: etcd-manager-leases}, annotations: {kubernetes.io/config.mirror: c}}
    spec:
      nodeName: cp1
      hostNetwork: true
      containers: [{name: etcd-manager, image: example.invalid/a, command: [/go-runner], args: [/ko-app/etcd-manager, "--client-urls=http://__name__:4004"]}]
    status: {phase: Running, podIP: 192.0.2.11}
targets:
  - {job: kube-etcd, instance: "192.0.2.11:4001", url: "https://192.0.2.11:4011/metrics", route: direct, auth: client-cert, problem: ""}
  - {job: kube-etcd-leases, instance: "192.0.2.11:4004", url: "http://192.0.2.11:4004/metrics", route: direct, auth: none, problem: ""}
metrics:
  - control_plane_cluster_info{distribution="kops"} 1
