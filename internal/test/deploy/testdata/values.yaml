# Values that pass through, some of them awkward for YAML or for a template.
image: {repository: example.invalid/exporter, tag: 20261225}
imagePullSecrets: [{name: pull}]
replicas: 2
config:
  elections:
    exclude: ['^ci-{{ .x }}\d+/']
    legacy_namespaces: ["123", kube-system]
    max_locks: 1000000
nodeSelector: {pool: infra}
tolerations: [{key: exporter, operator: Exists}]
affinity: {podAffinity: {}}
priorityClassName: exporter
podAnnotations: {team: platform}
extraArgs: [--log.level=debug]
extraVolumes: [{name: extra, emptyDir: {}}]
extraVolumeMounts: [{name: extra, mountPath: /extra}]
networkPolicy: {enabled: true}
relay:
  enabled: true
  port: 19291
  tolerations: [{key: relay, operator: Exists}]
  affinity: {podAffinity: {}}
  priorityClassName: relay
  extraArgs: [--log.level=debug]
  extraVolumes: [{name: extra, emptyDir: {}}]
  extraVolumeMounts: [{name: extra, mountPath: /extra}]
  etcdCerts: {enabled: true}
