image:
  # No image is published: build the Dockerfile and name your registry here.
  repository: control-plane-exporter
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Every replica serves the same answers. 0 installs only the rights, for a sidecar.
replicas: 1

# The exporter's config file. The chart grants the rights that it calls for.
#   elections: {legacy_namespaces: [operators]}
config: {}

serviceAccount:
  # An existing account in the release's namespace. Empty makes a new one.
  existingName: ""

resources:
  requests: {cpu: 10m, memory: 48Mi}
nodeSelector: {}
# For a cluster that has only control-plane nodes.
tolerations:
  - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
# Empty prefers nodes that will not fail with the control plane, and one replica on each.
affinity: {}
priorityClassName: ""
podAnnotations: {}
podLabels: {}
extraArgs: []
extraVolumes: []
extraVolumeMounts: []

networkPolicy:
  enabled: false
  # The peers that may reach the exporter. The default is its own namespace.
  from:
    - podSelector: {}

# A host-network pod on each control-plane node that passes on the metrics of
# loopback listeners. Its namespace needs the Pod Security level "privileged".
relay:
  enabled: false
  port: 10291
  resources:
    requests: {cpu: 10m, memory: 32Mi}
  # Empty selects the nodes with a control-plane or etcd role label.
  affinity: {}
  tolerations:
    - operator: Exists
  priorityClassName: ""
  extraArgs: []
  extraVolumes: []
  extraVolumeMounts: []

  # For etcd that has no metrics listener. The relay then runs as root and
  # reads a key that can read and write the whole cluster.
  etcdCerts:
    enabled: false
    # kubeadm, kubespray, kops, k3s, rke2 or talos; see etcd-certs.yaml.
    preset: kubeadm
    # Host directories to mount in place of the preset's, each with the files
    # in it that the relay must not see. A hidden file must exist.
    #   - {path: /etc/kubernetes/pki, hide: [sa.key]}
    directories: []

kubePrometheusStack:
  enabled: false
  # The stack's Helm release: its Prometheus selects objects by this label.
  release: kube-prometheus-stack
  rules: true
  dashboards: true
  # A kubernetes.io/tls Secret for targets that take only a client certificate.
  clientCertSecret: ""

# Autodiscovery annotations for Datadog's OpenMetrics check.
datadog:
  enabled: false
