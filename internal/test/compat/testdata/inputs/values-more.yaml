# As values.yaml, for the values that came with the second release.
global: {imageRegistry: pinned-global-registry.invalid}
fullnameOverride: pinned-full-name
namespaceOverride: pinned-namespace
commonLabels: {team: pinned-common-label}
extraManifests: [{apiVersion: v1, kind: ConfigMap, metadata: {name: pinned-manifest}}]
operators: {enabled: false}
persistence: {enabled: true, storageClass: pinned-class, size: 2Gi, annotations: {team: pinned-claim-annotation}}
tls:
  enabled: true
  certManager: {issuerRef: {kind: ClusterIssuer, name: pinned-issuer}}
  existingSecrets: {exporter: pinned-exporter-secret, scraper: pinned-scraper-secret}
serviceAccount: {name: pinned-own-account, annotations: {team: pinned-account-annotation}, labels: {owner: pinned-account-label}}
service: {type: NodePort, port: 19290, annotations: {team: pinned-service-annotation}, labels: {owner: pinned-service-label}}
podDisruptionBudget: {maxUnavailable: 1}
topologySpreadConstraints: [{maxSkew: 1, topologyKey: pinned-spread, whenUnsatisfiable: ScheduleAnyway}]
dnsConfig: {searches: [pinned-search.invalid]}
podSecurityContext: {seLinuxOptions: {type: pinned-pod-context}}
securityContext: {seLinuxOptions: {type: pinned-container-context}}
livenessProbe: {httpGet: {path: /pinned-liveness}}
readinessProbe: {httpGet: {path: /pinned-readiness}}
env: [{name: TEAM, value: pinned-variable}]
relay:
  enabled: true
  serviceAccount: {name: pinned-relay-account}
  nodeSelector: {pool: pinned-relay-pool}
  podAnnotations: {team: pinned-relay-annotation}
  podLabels: {owner: pinned-relay-label}
  env: [{name: TEAM, value: pinned-relay-variable}]
  etcdCerts: {enabled: true, directories: [{path: /etc/etcd, only: [pinned-only-file], foreignOwner: true}]}
serviceMonitor: {enabled: true, labels: {owner: pinned-monitor-label}, relabelings: [{targetLabel: team, replacement: pinned-monitor-relabeling}]}
kubePrometheusStack:
  enabled: true
  labels: {tier: pinned-stack-label}
  relabelings: [{targetLabel: team, replacement: pinned-relabeling}]
  metricRelabelings: [{targetLabel: team, replacement: pinned-metric-relabeling}]
  alertLabels: {team: pinned-alert-label}
  runbookUrl: https://example.invalid/pinned-runbook
  alerts:
    ControlPlaneNoLeader: {for: 5m, severity: pinned-severity, labels: {owner: pinned-rule-label}, runbookUrl: "https://example.invalid/pinned-rule-runbook"}
    ControlPlaneLeaderFlapping: {enabled: false}
  dashboardLabels: {board: pinned-dashboard-label}
  dashboardAnnotations: {folder: pinned-folder}
datadog: {enabled: true, components: [etcd], externalEtcd: ["pinned-etcd.invalid:2379"], customComponentMetrics: false}
