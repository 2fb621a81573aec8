# Values that must render. Whatever starts with "pinned" must reach a manifest. Add to it, but remove nothing.
global: {}
enabled: true
image: {repository: example.invalid/pinned-repository, tag: pinned-tag, pullPolicy: Always}
imagePullSecrets: [{name: pinned-pull-secret}]
replicas: 2
config: {elections: {expect: [shop/pinned-lock], legacy_namespaces: [pinned-legacy]}, autoscaler: {status_configmap: kube-system/pinned-status}}
serviceAccount: {existingName: pinned-account}
resources: {limits: {example.com/pinned-resource: 1}}
nodeSelector: {pool: pinned-pool}
tolerations: [{key: pinned-taint, operator: Exists}]
affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: pinned-topology}]}}
priorityClassName: pinned-priority
podAnnotations: {team: pinned-annotation}
podLabels: {team: pinned-label}
extraArgs: [--context=pinned-argument]
extraVolumes: [{name: pinned-volume, emptyDir: {}}]
extraVolumeMounts: [{name: extra, mountPath: /pinned-mount}]
networkPolicy: {enabled: true, from: [{podSelector: {matchLabels: {app: pinned-peer}}}]}
relay:
  enabled: true
  port: 19291
  resources: {limits: {example.com/pinned-relay-resource: 1}}
  affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: pinned-relay-topology}]}}
  tolerations: [{key: pinned-relay-taint, operator: Exists}]
  priorityClassName: pinned-relay-priority
  extraArgs: [--context=pinned-relay-argument]
  extraVolumes: [{name: pinned-relay-volume, emptyDir: {}}]
  extraVolumeMounts: [{name: extra, mountPath: /pinned-relay-mount}]
  etcdCerts: {enabled: true, preset: kubespray, directories: [{path: /pinned-directory, hide: [pinned-hidden]}]}
kubePrometheusStack: {enabled: true, release: pinned-stack, rules: true, dashboards: true, clientCertSecret: pinned-client-secret, scrapeClass: pinned-scrape-class}
datadog: {enabled: true}
