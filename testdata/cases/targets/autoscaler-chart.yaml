about: The autoscaler's own chart labels its pod only with the provider's name for it.
objects:
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: kube-system
      name: ca-aws-cluster-autoscaler-6f7d9c8b5-q2w4z
      labels: {app.kubernetes.io/name: aws-cluster-autoscaler}
    spec:
      nodeName: w1
      containers: [{name: aws-cluster-autoscaler, image: example.invalid/cluster-autoscaler, command: [./cluster-autoscaler, --cloud-provider=aws]}]
    status: {phase: Running, podIP: 198.51.100.7}
query: "?component=cluster-autoscaler"
targets:
  - {job: cluster-autoscaler, url: "http://198.51.100.7:8085/metrics", route: direct, auth: none}
