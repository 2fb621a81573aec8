nameOverride: ""
fullnameOverride: ""
namespaceOverride: ""
# Labels for every object and pod.
commonLabels: {}
# More objects to install. Each is a template.
extraManifests: []

image:
  # Replaces the registry in the repository. global.imageRegistry wins over it.
  registry: ""
  # No image is published: build the Dockerfile and name your registry here.
  repository: control-plane-exporter
  # Empty means the chart's appVersion.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# Every replica serves, and they share one history through its ConfigMap. 0 starts no exporter, for a sidecar.
replicas: 1

# The exporter's config file. The chart grants the rights that it calls for.
#   elections: {legacy_namespaces: [operators]}
config: {}

# Reads pods and workloads in every namespace, to tie operators' locks to their pods.
operators:
  enabled: true

# Keeps the history in a ConfigMap, so that it outlives the pod. That is the one object
# that the exporter may write. Turning this off deletes it.
history:
  enabled: true

# Keeps the saved targets and the history's file on a volume, for one replica. The history does
# not need it. On a cluster with no StorageClass it leaves the pod Pending.
persistence:
  enabled: false
  existingClaim: ""
  # Empty takes the cluster's default class, and "-" takes none.
  storageClass: ""
  accessModes: [ReadWriteOnce]
  size: 1Gi
  annotations: {}

# A token that opens only metrics, for any scraper. The shipped configs expect its Secret,
# control-plane-exporter-scraper, at /etc/mount-secret/control-plane-exporter-scraper.
scraper:
  # The scraper's namespace, which must exist. Empty makes no token.
  namespace: ""
  # Raise this to end the token for good. The new Secret's name ends in the number.
  generation: 0

# The exporter and the relays show certificates of one CA, and Prometheus shows its own.
tls:
  enabled: false
  # The relays also take tokens, so that Prometheus' old config works while you move it.
  acceptTokens: false
  certManager:
    # An issuer that signs with one CA and fills in ca.crt, which rules out SelfSigned.
    #   {kind: ClusterIssuer, name: internal-ca}
    issuerRef: {}
    # Merged over {algorithm: ECDSA}. A Vault role takes only {algorithm: RSA} by default.
    privateKey: {}
  # Secrets with ca.crt, tls.crt and tls.key, in place of cert-manager's.
  existingSecrets:
    exporter: "" # for the DNS name control-plane-exporter
    relay: "" # for control-plane-relay
    kubeProxy: "" # for control-plane-kube-proxy
    scraper: "" # a client certificate for control-plane-scraper

rbac:
  create: true
serviceAccount:
  create: true
  name: ""
  # Short for create: false and this name.
  existingName: ""
  annotations: {}
  labels: {}

service:
  type: ClusterIP
  port: 10290
  annotations: {}
  labels: {}

# A PodDisruptionBudget's spec, such as {maxUnavailable: 1}. Empty makes none.
podDisruptionBudget: {}

networkPolicy:
  enabled: false
  # The peers that may reach the exporter. The default is its own namespace.
  from:
    - podSelector: {}

# A class of the exporter's own, by which it finds room when its Node is lost. None is
# made if priorityClassName names another, or without rbac.create.
priorityClass:
  create: true

# The exporter's pod. `relay` takes each value from here to extraVolumeMounts too.
resources:
  requests: {cpu: 10m, memory: 64Mi}
  # GOMEMLIMIT follows the limit. A request above it raises it.
  limits: {memory: 256Mi}
nodeSelector: {}
# For a cluster that has only control-plane nodes. The chart adds two that move the exporter
# off a lost Node after 15 s, unless an entry here matches their taints, as {operator: Exists} does.
tolerations:
  - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
# Empty prefers nodes that will not fail with the control plane, and one replica on each.
affinity: {}
topologySpreadConstraints: []
priorityClassName: ""
dnsConfig: {}
podAnnotations: {}
podLabels: {}
# These four are merged over the chart's own. securityContext is the container's.
podSecurityContext: {}
securityContext: {}
livenessProbe: {}
readinessProbe: {}
env: []
extraArgs: []
extraVolumes: []
extraVolumeMounts: []

# A host-network pod on each control-plane node that passes on the metrics of
# loopback listeners. Its namespace needs the Pod Security level "privileged".
relay:
  enabled: false
  port: 10291
  serviceAccount:
    create: true
    name: ""
    annotations: {}
    labels: {}
  updateStrategy: {}
  resources:
    requests: {cpu: 10m, memory: 32Mi}
    limits: {memory: 128Mi}
  # Empty selects the nodes with a control-plane or etcd role label.
  affinity: {}
  tolerations:
    - operator: Exists
  nodeSelector: {}
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  extraArgs: []
  extraVolumes: []
  extraVolumeMounts: []

  # For etcd that has no metrics listener. The relay then runs as root and
  # reads a key that can read and write the whole cluster.
  etcdCerts:
    enabled: false
    # kubeadm, kubespray, kops, k3s, rke2, talos or k0s; see etcd-certs.yaml.
    preset: kubeadm
    # Host directories to mount in place of the preset's. Each file named must exist.
    #   - path: /etc/kubernetes/pki
    #     hide: [sa.key, etcd/]  # files and subdirectories that the relay must not see
    #     only: [ca.crt]         # or else the only files that it sees
    #     foreignOwner: true     # the files are not root's, so reading them takes a capability
    directories: []

# A host-network pod on every Linux node that passes on kube-proxy's metrics, as the relay
# does. It takes the same pod values, and needs the same Pod Security level.
kubeProxy:
  enabled: false
  port: 10292
  # kube-proxy's metricsBindAddress, as its own host reaches it.
  address: 127.0.0.1:10249
  serviceAccount:
    create: true
    name: ""
    annotations: {}
    labels: {}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  resources:
    requests: {cpu: 5m, memory: 32Mi}
    limits: {memory: 64Mi}
  tolerations:
    - operator: Exists

# A pod on each control-plane node, under a PodDisruptionBudget that holds back
# a drain which the control plane would not survive. See docs/guard.md.
guard:
  enabled: false
  # The number of control-plane nodes, with those that run only etcd.
  replicas: 3
  resources:
    requests: {cpu: 20m, memory: 24Mi}
    limits: {memory: 64Mi}
  # Empty selects the nodes with a control-plane or etcd role label.
  nodeAffinity: {}
  nodeSelector: {}
  # These add to the usual taints of a control plane.
  tolerations: []
  # Empty takes the exporter's.
  priorityClassName: ""
  podAnnotations: {}
  podLabels: {}
  podSecurityContext: {}
  securityContext: {}

# Scrapes the exporter alone. kubePrometheusStack.enabled turns it on too.
serviceMonitor:
  enabled: false
  # These add to kubePrometheusStack's values of the same names, or replace them.
  labels: {}
  interval: ""
  scrapeTimeout: ""
  relabelings: []
  metricRelabelings: []

kubePrometheusStack:
  enabled: false
  # The stack's Helm release: its Prometheus selects objects by this label.
  release: kube-prometheus-stack
  # More labels for the ServiceMonitor, the ScrapeConfigs and the PrometheusRule.
  labels: {}

  # For every scrape. The relabelings run after the chart's own.
  interval: ""
  scrapeTimeout: ""
  sampleLimit: 0
  relabelings: []
  metricRelabelings: []

  # Adds to scraper.generation, so raising either ends the token.
  scraperGeneration: 0
  # A scrape class that names Prometheus' own token file. The chart then makes no token.
  scrapeClass: ""
  # A kubernetes.io/tls Secret for targets that take only a client certificate.
  clientCertSecret: ""

  rules: true
  # Labels for every alert.
  alertLabels: {}
  # Your copy of docs/alerts.md. Each alert adds its own #anchor.
  runbookUrl: ""
  # Changes to single rules, by name.
  #   ControlPlaneNoLeader: {for: 5m, severity: warning, labels: {team: platform}, runbookUrl: "https://..."}
  #   ControlPlaneLeaderFlapping: {enabled: false}
  alerts: {}

  dashboards: true
  # What Grafana's sidecar selects by, and what names its folder.
  dashboardLabels: {grafana_dashboard: "1"}
  dashboardAnnotations: {}

# Autodiscovery annotations for the Datadog Agent.
datadog:
  enabled: false
  # What the Agent reads from the relay on its node.
  components: [kube-scheduler, kube-controller-manager, etcd]
  # The host:port of each etcd member that runs on no Node.
  externalEtcd: []
  # Also sends a few of the components' metrics as custom metrics under control_plane.
  customComponentMetrics: true
