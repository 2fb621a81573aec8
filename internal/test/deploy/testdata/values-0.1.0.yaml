# The defaults of chart 0.1.0, which `helm upgrade --reuse-values` uses in place of the new ones.
image:
  repository: control-plane-exporter
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
replicas: 1
config: {}
serviceAccount:
  existingName: ""
resources:
  requests: {cpu: 10m, memory: 48Mi}
nodeSelector: {}
tolerations:
  - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
affinity: {}
priorityClassName: ""
podAnnotations: {}
podLabels: {}
extraArgs: []
extraVolumes: []
extraVolumeMounts: []
networkPolicy:
  enabled: false
  from:
    - podSelector: {}
relay:
  enabled: false
  port: 10291
  resources:
    requests: {cpu: 10m, memory: 32Mi}
  affinity: {}
  tolerations:
    - operator: Exists
  priorityClassName: ""
  extraArgs: []
  extraVolumes: []
  extraVolumeMounts: []
  etcdCerts:
    enabled: false
    preset: kubeadm
    directories: []
kubePrometheusStack:
  enabled: false
  release: kube-prometheus-stack
  rules: true
  dashboards: true
  clientCertSecret: ""
datadog:
  enabled: false
